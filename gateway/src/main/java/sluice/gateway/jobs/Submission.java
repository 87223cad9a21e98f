package sluice.gateway.jobs;

import java.time.Duration;
import java.util.Optional;
import sluice.filecoin.request.ProofRequest;

/**
 * A request and how to treat it, as a front door hands it over.
 *
 * @param requestId the caller's name for it. Submissions of equal name and content are one job; those without a name
 *     never are
 * @param blinded false gives the same bytes on every run, for comparing provers. Such a proof is not zero-knowledge
 * @param market proved for a customer, so it yields to the operator's own work
 * @param patience how long the caller will wait, if it has said
 * @param replyTo for a caller that is answered later, and not on its call: whatever its door needs to reach it. That is
 *     stored with the job, and the answer stays owed, across restarts, until the door says that it was delivered
 */
public record Submission(
        String requestId,
        ProofRequest request,
        Priority priority,
        boolean blinded,
        boolean market,
        Optional<Duration> patience,
        Optional<String> replyTo) {

    /** The operator's own, for a caller that waits. */
    public Submission(String requestId, ProofRequest request, Priority priority, boolean blinded) {
        this(requestId, request, priority, blinded, false, Optional.empty(), Optional.empty());
    }

    /** Blinded, at its kind's usual priority. */
    public static Submission of(String requestId, ProofRequest request) {
        return new Submission(requestId, request, Priority.usualFor(request.kind()), true);
    }

    public Submission unblinded() {
        return new Submission(requestId, request, priority, false, market, patience, replyTo);
    }

    public Submission forMarket(boolean customers) {
        return new Submission(requestId, request, priority, blinded, customers, patience, replyTo);
    }

    public Submission within(Optional<Duration> limit) {
        return new Submission(requestId, request, priority, blinded, market, limit, replyTo);
    }

    public Submission owedTo(String address) {
        return new Submission(requestId, request, priority, blinded, market, patience, Optional.of(address));
    }
}
