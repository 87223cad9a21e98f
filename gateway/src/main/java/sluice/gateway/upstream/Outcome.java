package sluice.gateway.upstream;

import com.google.common.base.Ascii;
import cuzk.v1.AwaitProofResponse;
import java.util.Locale;
import sluice.gateway.jobs.JobResult;

/**
 * What Sluice, or the upstream, made of one request.
 *
 * @param reason one line that says why it is not {@link Verdict#VERIFIED}, or empty
 */
public record Outcome(Verdict verdict, long millis, String reason) {
    private static final int MAX_REASON_CHARS = 200;

    public enum Verdict {
        VERIFIED,
        /** A proof that Sluice did not try to verify, or had no key for. */
        UNCHECKED,
        /** What was given as a proof does not verify. */
        INVALID,
        FAILED,
        /** It was not asked, or was called off. That says nothing about it. */
        NONE
    }

    static final Outcome NONE = new Outcome(Verdict.NONE, 0, "");

    public Outcome {
        reason = oneLine(reason);
    }

    /** Sluice's own proofs have been verified. */
    static Outcome of(JobResult result) {
        return switch (result.outcome()) {
            case COMPLETED -> new Outcome(Verdict.VERIFIED, result.timings().totalMs(), "");
            case FAILED -> new Outcome(Verdict.FAILED, result.timings().totalMs(), result.error());
            case CANCELLED -> NONE;
        };
    }

    static Outcome of(AwaitProofResponse answer, long millis) {
        return answer.getStatus() == AwaitProofResponse.Status.COMPLETED
                ? new Outcome(Verdict.UNCHECKED, millis, "")
                : new Outcome(
                        Verdict.FAILED,
                        millis,
                        answer.getErrorMessage().isEmpty() ? answer.getStatus().name() : answer.getErrorMessage());
    }

    /** Another's text, as it may stand in a log or a terminal. */
    static String oneLine(String text) {
        return Ascii.truncate(text, MAX_REASON_CHARS, "...").replaceAll("\\p{Cc}", "?");
    }

    /** Such as {@code failed after 12 ms (out of memory)}. */
    @Override
    public String toString() {
        return verdict == Verdict.NONE
                ? "no result"
                : verdict.name().toLowerCase(Locale.ROOT) + " after " + millis + " ms"
                        + (reason.isEmpty() ? "" : " (" + reason + ")");
    }

    Outcome as(Verdict found, String why) {
        return new Outcome(found, millis, why);
    }

    boolean gaveProof() {
        return verdict == Verdict.VERIFIED || verdict == Verdict.UNCHECKED;
    }
}
