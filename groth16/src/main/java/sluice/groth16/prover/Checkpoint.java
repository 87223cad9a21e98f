package sluice.groth16.prover;

/**
 * Called between the slices of a long computation, on the thread that started it. It may throw, to abandon that
 * computation, and it may prove with a different {@link LoadedCircuit} of the same backend before it returns.
 */
@FunctionalInterface
public interface Checkpoint {
    Checkpoint NONE = _ -> {};

    /** A slice of this phase comes next. */
    void before(Phase phase);

    /** Asked between the witnesses of a batch. If false, those that have been started are finished, and no others. */
    default boolean wantsMore() {
        return true;
    }

    enum Phase {
        LOAD,
        UPLOAD,
        ROWS,
        TRANSFORMS,
        QUOTIENT_SUM,
        WITNESS_SUMS
    }
}
