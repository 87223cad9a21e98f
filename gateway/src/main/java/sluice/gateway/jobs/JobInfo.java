package sluice.gateway.jobs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.ImmutableLongArray;
import java.util.List;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Rank;
import sluice.actors.model.WorkClass;
import sluice.filecoin.ProofKind;

/**
 * What is fixed about a job when it is accepted.
 *
 * @param id unique, unlike the caller's {@code requestId}
 * @param digest the SHA-256 of the request's content
 * @param circuit such as {@code porep-32g}; empty if the request names none that exists
 * @param market proved for a customer, so it yields to the operator's own work
 * @param spoolBytes its share of the spool limit: the request and its partitions' inputs
 * @param acceptedAt milliseconds since 1970
 * @param order as {@code acceptedAt}, but higher for each later job even if the clock has been set back
 * @param sectors those that a PoSt's request names, unsigned and rising; empty for sealing
 */
public record JobInfo(
        String id,
        String requestId,
        String digest,
        ProofKind kind,
        String circuit,
        int partitions,
        long miner,
        long sector,
        Priority priority,
        boolean blinded,
        boolean market,
        long spoolBytes,
        long acceptedAt,
        long order,
        List<Long> sectors) {

    /** A day's WindowPoSts name millions of sectors, so they are kept unboxed. Version 2 of the store had none. */
    public JobInfo {
        sectors = ImmutableLongArray.copyOf(requireNonNullElse(sectors, List.<Long>of()))
                .asList();
    }

    /** How a canary's request id begins. It means nothing on a job that is not spare. */
    public static final String CANARY_PREFIX = "canary:";

    public WorkClass work() {
        return workOf(kind);
    }

    public static WorkClass workOf(ProofKind kind) {
        return switch (kind) {
            case WINNING_POST -> WorkClass.WINNING;
            case WINDOW_POST -> WorkClass.WINDOW;
            case POREP, SNAP -> WorkClass.SEALING;
        };
    }

    /** See {@link Priority#SPARE}. */
    public boolean spare() {
        return priority == Priority.SPARE;
    }

    /** A spare job that the gateway sent itself. It is cancelled for any other PoSt, and its result is not kept. */
    public boolean canary() {
        return spare() && requestId.startsWith(CANARY_PREFIX);
    }

    /** What scheduling knows of it. */
    public JobSpec spec(String keyId) {
        return new JobSpec(
                id, circuit, work(), keyId, partitions, new Rank(market || spare(), priority.ordinal()), miner, order);
    }

    /** Equal for submissions that are the same job. One without a name equals no other. */
    public String identity() {
        return requestId.isEmpty() ? id : digest + '/' + blinded + '/' + spare() + '/' + requestId;
    }
}
