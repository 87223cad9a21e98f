package sluice.actors.model;

/** The kinds of actor. */
public enum Role {
    COORDINATOR,
    GATEWAY,
    FINALIZER,
    SYNTH,
    GPU,
    COURIER
}
