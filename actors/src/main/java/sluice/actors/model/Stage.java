package sluice.actors.model;

/** How far an attempt has come, in order. */
public enum Stage {
    /** The gateway is writing the attempt down and reading its input. */
    RECORDING,
    RESERVING,
    /** A GPU slot is held, and the witness is awaited. */
    SYNTHESIZING,
    /** The witness exists, and has not yet been accepted into the GPU slot. */
    TRANSFERRING,
    READY,
    PROVING,
    FINALIZING,
    COMMITTING,
    /** The attempt is over on this node, but a thread is still using its buffer. */
    RELEASING;

    public boolean before(Stage other) {
        return compareTo(other) < 0;
    }
}
