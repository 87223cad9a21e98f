package sluice.gateway;

import sluice.filecoin.request.ProofRequest;

/**
 * A request and how to treat it.
 *
 * @param requestId the caller's name for it. Submissions of equal name and content are one job; those without a name
 *     never are
 * @param blinded false gives the same bytes on every run, for comparing provers. Such a proof is not zero-knowledge
 */
public record Submission(String requestId, ProofRequest request, Priority priority, boolean blinded) {
    /** Blinded, at its kind's usual priority. */
    public static Submission of(String requestId, ProofRequest request) {
        return new Submission(requestId, request, Priority.usualFor(request.kind()), true);
    }

    public Submission unblinded() {
        return new Submission(requestId, request, priority, false);
    }
}
