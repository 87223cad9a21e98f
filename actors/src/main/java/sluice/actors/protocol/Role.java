package sluice.actors.protocol;

/** The kinds of party. */
public enum Role {
    COORDINATOR,
    GATEWAY,
    FINALIZER,
    SYNTH,
    GPU,
    COURIER
}
