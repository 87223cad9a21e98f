package sluice.actors;

import java.util.List;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;

/**
 * The bulk of a job, which stays with its gateway until an attempt needs it. Calls may block, and come from several
 * threads. One that throws ends the work on the job.
 */
public interface PartitionSource {
    /** What synthesis needs for one partition. */
    byte[] input(int partition);

    /** Without the constant ONE. They must come from the request, never from a witness. */
    List<Fr> publicInputs(int partition);

    VerifyingKey key();

    /** Called after sums have failed, before any worker is suspected: throws if the request itself is to blame. */
    default void requireSound() {}

    /** An unblinded proof is a function of its witness. It is for comparing provers, and must not be published. */
    default boolean blinded() {
        return true;
    }
}
