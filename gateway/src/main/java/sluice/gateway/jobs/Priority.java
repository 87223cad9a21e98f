package sluice.gateway.jobs;

import sluice.filecoin.ProofKind;

/** A caller's order among its jobs, least urgent first. Whatever it says, PoSt goes before sealing. */
public enum Priority {
    /**
     * A job that nobody waits for, such as a mirror's copy. It yields to every other of its class, no stop waits for it,
     * and its failure loses no proof. No caller can ask for it.
     */
    SPARE,
    LOW,
    NORMAL,
    HIGH,
    CRITICAL;

    /** What a job gets when its caller does not say. */
    public static Priority usualFor(ProofKind kind) {
        return switch (kind) {
            case POREP, SNAP -> NORMAL;
            case WINDOW_POST -> HIGH;
            case WINNING_POST -> CRITICAL;
        };
    }
}
