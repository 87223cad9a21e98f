package sluice.gateway.jobs;

import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.Diagnosis;
import sluice.groth16.SluiceException;

/**
 * How a job ended.
 *
 * @param proof 192 verified bytes for each partition, in order; empty unless the job completed
 * @param error one line that names the cause; empty if the job completed
 * @param diagnosis null unless the job failed
 */
@SuppressWarnings("ArrayRecordComponent") // Results are handed on and never compared.
public record JobResult(
        String jobId,
        Outcome outcome,
        byte[] proof,
        String error,
        @Nullable Diagnosis diagnosis,
        Timings timings) {
    public enum Outcome {
        COMPLETED,
        FAILED,
        CANCELLED
    }

    /** The proof, or a {@link SluiceException} that says why there is none. */
    public byte[] proofOrThrow() {
        if (outcome != Outcome.COMPLETED) {
            throw new SluiceException(error);
        }
        return proof.clone();
    }
}
