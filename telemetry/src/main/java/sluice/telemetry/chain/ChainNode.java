package sluice.telemetry.chain;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.SectorSize;
import sluice.gateway.lotus.rpc.ApiInfo;
import sluice.gateway.lotus.rpc.LotusJson;
import sluice.gateway.lotus.rpc.RpcClient;
import sluice.gateway.lotus.rpc.RpcException;
import sluice.groth16.SluiceException;

/** What is read from a Lotus daemon. Each call blocks, and fails with a {@link SluiceException}. */
public final class ChainNode implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(20);

    /** The key that stands for whatever the head is. */
    private static final List<?> LATEST = List.of();

    /** @param at when its epoch began, in milliseconds since 1970 */
    record Head(JsonNode key, long height, long at) {}

    /**
     * A miner's proving period, in epochs. The chain moves its start and its index only when it runs the miner's cron,
     * which empty epochs put off. So deadlines are counted from the start alone, which is right modulo the period.
     *
     * @param index the first deadline whose end the chain has not yet dealt with
     */
    record Period(
            long periodStart,
            int index,
            @JsonProperty("WPoStPeriodDeadlines") int deadlines,
            @JsonProperty("WPoStChallengeWindow") int window,
            @JsonProperty("WPoStChallengeLookback") int lookback) {
        /** The opening of the deadline that is open at an epoch. */
        long openingAt(long epoch) {
            return epoch - Math.floorMod(epoch - periodStart, window);
        }

        int indexAt(long epoch) {
            return Math.floorMod(Math.floorDiv(epoch - periodStart, window), deadlines);
        }
    }

    record Partition(RangeSet<Long> live, RangeSet<Long> faulty, RangeSet<Long> recovering) {
        RangeSet<Long> toProve() {
            RangeSet<Long> sectors = TreeRangeSet.create(live);
            sectors.removeAll(faulty);
            sectors.addAll(recovering);
            return sectors;
        }

        boolean allFaulty() {
            return !live.isEmpty() && faulty.enclosesAll(live);
        }
    }

    /** @param key the comm_r that it had before its SnapDeals update, or empty */
    record Sealed(String commR, String key) {}

    private final ApiInfo api;
    private final RpcClient rpc;

    public ChainNode(ApiInfo api) {
        this.api = api;
        this.rpc = new RpcClient(api, 1);
    }

    /** Whether the node lets this client change anything. It asks for the names of the node's logs, which needs that. */
    public boolean mayWrite() throws InterruptedException {
        try {
            return call("LogList").isArray();
        } catch (RpcException e) {
            if (e.answered()) {
                return false;
            }
            throw e;
        }
    }

    long epochMillis() throws InterruptedException {
        return 1000 * positive(call("Version").path("BlockDelay"), "the length of an epoch");
    }

    Head head() throws InterruptedException {
        JsonNode tipset = call("ChainHead");
        return new Head(
                tipset.path("Cids"),
                LotusJson.read(tipset.path("Height"), Long.class, "the head's height"),
                1000 * positive(tipset.at("/Blocks/0/Timestamp"), "the head's time"));
    }

    CircuitId circuit(String miner, Head head) throws InterruptedException {
        long bytes = call("StateMinerInfo", miner, head.key).path("SectorSize").asLong();
        return Arrays.stream(SectorSize.values())
                .filter(size -> size.bytes() == bytes)
                .map(size -> new CircuitId(ProofKind.WINDOW_POST, size))
                .findFirst()
                .orElseThrow(() -> new SluiceException("no circuit is for sectors of " + bytes + " bytes"));
    }

    Period period(String miner, Head head) throws InterruptedException {
        Period period = LotusJson.read(call("StateMinerProvingDeadline", miner, head.key), Period.class, "a deadline");
        if (period.window <= 0 || period.deadlines <= 0) {
            throw new SluiceException("the node gave a proving period of no length");
        }
        return period;
    }

    List<Partition> partitions(String miner, int deadline, Head head) throws InterruptedException {
        return list("StateMinerPartitions", miner, deadline, head.key)
                .valueStream()
                .map(one -> new Partition(
                        Bitfield.read(one.path("LiveSectors")),
                        Bitfield.read(one.path("FaultySectors")),
                        Bitfield.read(one.path("RecoveringSectors"))))
                .toList();
    }

    /** The partitions of the open deadline whose proofs have landed. */
    RangeSet<Long> proved(String miner, int deadline, Head head) throws InterruptedException {
        return Bitfield.read(
                list("StateMinerDeadlines", miner, head.key).path(deadline).path("PostSubmissions"));
    }

    /** Those of the sectors that are on chain. */
    Map<Long, Sealed> sectors(String miner, List<Long> numbers) throws InterruptedException {
        RangeSet<Long> wanted = Bitfield.of(numbers.stream().mapToLong(Long::longValue));
        Stream.Builder<JsonNode> infos = Stream.builder();
        try {
            list("StateMinerSectors", miner, Bitfield.write(wanted), LATEST).forEach(infos);
        } catch (RpcException e) {
            if (!e.answered()) {
                throw e;
            }
            // One sector that the chain lacks fails the whole call.
            for (long number : numbers.stream().filter(wanted::contains).toList()) {
                infos.add(call("StateSectorGetInfo", miner, number, LATEST));
            }
        }
        Map<Long, Sealed> found = new HashMap<>();
        infos.build()
                .filter(JsonNode::isObject)
                .forEach(info -> found.put(
                        info.path("SectorNumber").asLong(),
                        new Sealed(cid(info, "SealedCID"), cid(info, "SectorKeyCID"))));
        return found;
    }

    /** The comm_r of a sector that has been pre-committed, and not yet proved. */
    Optional<String> preCommitted(String miner, long number) throws InterruptedException {
        return Optional.of(call("StateSectorPreCommitInfo", miner, number, LATEST))
                .filter(JsonNode::isObject)
                .map(found -> cid(found.path("Info"), "SealedCID"));
    }

    @Override
    public void close() {
        rpc.close();
    }

    @Override
    public String toString() {
        return api.toString();
    }

    private JsonNode call(String method, @Nullable Object... params) throws InterruptedException {
        return rpc.call(LIMIT, method, params);
    }

    /** Go writes an empty list as null. Anything else must not pass for "nothing to prove". */
    private JsonNode list(String method, @Nullable Object... params) throws InterruptedException {
        JsonNode result = call(method, params);
        if (!result.isArray() && !result.isNull()) {
            throw new SluiceException(method + " did not give a list");
        }
        return result;
    }

    private static String cid(JsonNode info, String field) {
        return info.path(field).path("/").asText();
    }

    private static long positive(JsonNode number, String what) {
        if (number.asLong() <= 0) {
            throw new SluiceException("the node did not give " + what);
        }
        return number.asLong();
    }
}
