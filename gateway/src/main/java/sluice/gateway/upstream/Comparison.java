package sluice.gateway.upstream;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.ProofKind;

/**
 * How Sluice and its upstream have done since the gateway started. Times of day are milliseconds since 1970.
 *
 * @param upstream its address
 * @param fault why it does not answer now, or empty
 * @param disagreements the latest, newest first. Each kind counts all of its own
 */
public record Comparison(
        String upstream, String fault, long since, Routes routes, List<Kind> kinds, List<Disagreement> disagreements) {

    /**
     * One kind of proof.
     *
     * @param dropped mirrored requests of which Sluice proved no copy
     * @param fellBack requests on the fallback route for which the upstream was asked
     */
    public record Kind(
            ProofKind kind,
            long requests,
            long dropped,
            long fellBack,
            long disagreements,
            Tally sluice,
            Tally upstream) {}

    /**
     * One prover's answers. Each is counted as proved, invalid or failed.
     *
     * @param verified those of the proved that Sluice verified. It did not check the others
     * @param meanMillis of the proved, from request to proof
     * @param lastFailure the latest that was invalid or failed
     */
    public record Tally(
            long proved,
            long verified,
            long invalid,
            long failed,
            long meanMillis,
            long maxMillis,
            @Nullable Failure lastFailure) {}

    public record Failure(long at, String miner, String reason) {}

    /** One of the two gave a proof where the other failed, or the upstream's proof does not verify. */
    public record Disagreement(
            long at, ProofKind kind, String miner, String requestId, Route route, Outcome sluice, Outcome upstream) {}
}
