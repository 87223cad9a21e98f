package sluice.groth16.prover;

import java.util.List;
import sluice.groth16.shape.Witness;

/** A circuit's shape, parameters and working space on one backend. Closing it frees them. */
public interface LoadedCircuit extends AutoCloseable {
    /**
     * The sums of each witness, in order, or of the first few if the checkpoint wants no more. When this returns or
     * throws, nothing reads the witnesses any more.
     *
     * @throws DeviceFaultException if the device can no longer be used by this process
     */
    List<GroupSums> prove(List<Witness> witnesses, Checkpoint checkpoint);

    long hostBytes();

    long deviceBytes();

    /** Whether it proves with a {@link sluice.groth16.params.PreparedFile}. */
    default boolean isPrepared() {
        return false;
    }

    @Override
    void close();
}
