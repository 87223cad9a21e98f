package sluice.actors.model;

/** Why an attempt is over. */
public enum Ending {
    PROVED,
    /** Its job ended, or another attempt won. */
    CANCELLED,
    /** A node had no credit, no parameters or a newer epoch. This is not held against the job. */
    REFUSED,
    /** A node heard nothing from the actor upstream, and took its credit back. */
    EXPIRED,
    GPU_LOST,
    SYNTH_LOST,
    /** The gateway's own process ended. */
    GATEWAY_LOST,
    GPU_FAILED,
    SYNTH_FAILED,
    /** The pairing check failed. */
    BAD_PROOF,
    /** The input cannot be proved anywhere. */
    BAD_INPUT,
    /** A process was stopped on an order, or an actor restarted. This is not held against the job. */
    STOPPED
}
