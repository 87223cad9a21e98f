package sluice.simulator.world;

/**
 * A rule left out on purpose, to show that the simulator notices. Each is planted in a simulated node's host or in its
 * settings, so the real state machines carry no switches for them.
 */
public enum Bug {
    NONE,
    /** A synthesis credit returns when the witness is computed, before it is accepted. */
    EARLY_CREDIT,
    /** An order from a deposed Coordinator is obeyed. */
    STALE_EPOCH,
    /** WindowPoSt has the highest priority, but shares sealing's slots. */
    ONE_POOL,
    /** A GPU node takes whatever it is sent. */
    TRUSTING_NODE,
    /** The Finalizer takes any number of sums. */
    NO_FINALIZER_CREDITS,
    /** Workers speak only when something changes. */
    NO_REPEATS,
    /** A slot is handed out again while a thread still uses it. */
    EARLY_FREE,
    /** WinningPoSt goes to one node. */
    NO_HEDGE,
    /** WinningPoSt waits for whatever the device is doing. */
    NO_SLICES,
    /** The oldest job goes next, whatever parameters it needs. */
    NO_TENURE,
    /** A node keeps a credit for a peer that has gone silent. */
    NO_EXPIRY,
    /** A job is retried however many nodes it kills. */
    NO_POISON_RULE,
    /** A worker that spoils proofs stays in service. */
    NO_BLAME,
    /** A hung device is left to hang. */
    NO_WATCHDOG,
    /** An ended attempt is forgotten at once. */
    NO_TOMBSTONES,
    /** A device is blamed for every wrong proof, whoever made the witness. */
    HASTY_BLAME,
    /** A gateway takes it that there is always other synthesis. */
    NO_LAST_WORKER,
    /** A worker stays set aside when no other is left. */
    NO_REPRIEVE,
    /** Nobody is told that a stop was ordered. */
    STOP_IS_DEATH,
    /** An actor that restarts passes for a new process. */
    RESTART_IS_DEATH,
    /** A gateway is ready for every circuit if it hears from any GPU worker. */
    BLIND_READINESS
}
