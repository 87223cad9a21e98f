package sluice.actors.model;

/** The kinds of party. */
public enum Role {
    COORDINATOR,
    GATEWAY,
    FINALIZER,
    SYNTH,
    GPU,
    COURIER
}
