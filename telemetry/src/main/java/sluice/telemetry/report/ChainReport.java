package sluice.telemetry.report;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.ProofKind;

/**
 * What one gateway knows of the chain. Times are milliseconds since 1970.
 *
 * @param miners empty if it does not read the chain
 * @param requests each miner's latest WindowPoSt at this gateway, for the gateways that do
 */
public record ChainReport(List<Miner> miners, List<Request> requests) {
    public record Request(String miner, long at) {}

    /**
     * One miner, as of the last head that was read.
     *
     * @param circuit that of its WindowPoSt, or empty until the chain has been read
     * @param height null until then
     * @param fault why the rest is stale or unknown, or empty
     * @param deadlines those lately missed, and the next few that have anything to prove
     */
    public record Miner(
            String miner, String circuit, @Nullable Long height, String fault, List<Deadline> deadlines, Audit audit) {
        public boolean current() {
            return height != null && fault.isEmpty();
        }
    }

    /**
     * One opening of a deadline. Each partition that it must prove is in one of the four lists.
     *
     * @param awaited no request for these has come
     * @param unsure a gateway that could not tell partitions apart has had a request, which may have been for these
     * @param requested a request has come, and the proof is not on chain
     * @param overdue the requests for those awaited should have come by now
     * @param runningOut it is in its last third, and not all on chain
     * @param missed it has closed, and the partitions that are not on chain have become faulty
     */
    public record Deadline(
            int index,
            long openEpoch,
            long challengeAt,
            long opensAt,
            long closesAt,
            List<Integer> awaited,
            List<Integer> unsure,
            List<Integer> requested,
            List<Integer> onChain,
            boolean overdue,
            boolean runningOut,
            boolean missed,
            State state) {
        /** The most urgent thing that can be said of it comes first. */
        public enum State {
            MISSED,
            RUNNING_OUT,
            NO_REQUEST,
            PROVED,
            TO_COME,
            UNDER_WAY
        }

        /** The partitions that are not on chain. */
        public List<Integer> unproved() {
            return Stream.of(awaited, unsure, requested)
                    .flatMap(List::stream)
                    .sorted()
                    .toList();
        }
    }

    /**
     * How the requests' commitments have compared with the chain's.
     *
     * @param compared sectors since the gateway started, as are those {@code unchecked} for want of an answer
     * @param wrong the first few of the {@code wrongCount} that have differed in the last hour
     */
    public record Audit(long compared, long unchecked, int wrongCount, List<WrongSector> wrong) {
        public static final Audit NONE = new Audit(0, 0, 0, List.of());
    }

    public record WrongSector(String sector, ProofKind kind, long at, String reason) {}

    /** Empty for a node that is not a gateway. */
    public static ChainReport of(NodeState node) {
        GatewayHealth health = node.report().health();
        ChainReport chain = health == null ? null : health.chain();
        return chain == null ? new ChainReport(List.of(), List.of()) : chain;
    }
}
