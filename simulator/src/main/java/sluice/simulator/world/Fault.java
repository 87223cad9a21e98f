package sluice.simulator.world;

/** What the simulator does to a cluster. */
public enum Fault {
    LOST_MESSAGE,
    REPEATED_MESSAGE,
    DELAYED_MESSAGE,
    CRASH,
    FREEZE,
    PARTITION,
    COORDINATOR_CHANGE,
    CANCEL,
    POISON_JOB,
    SLOW_GPU,
    LYING_GPU,
    HUNG_GPU,
    STALLED_FINALIZER,
    LYING_SYNTHESIS,
    BAD_REQUEST,
    ORDERED_STOP,
    ACTOR_RESTART
}
