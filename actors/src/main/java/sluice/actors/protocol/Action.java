package sluice.actors.protocol;

/** What an operator can ask of a worker. */
public enum Action {
    CORDON,
    DRAIN,
    /** Undoes a cordon, a drain or a blame. */
    RESUME,
    PRELOAD,
    EVICT
}
