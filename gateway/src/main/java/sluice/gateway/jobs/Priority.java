package sluice.gateway.jobs;

import sluice.filecoin.ProofKind;

/** A caller's order among its jobs, least urgent first. Whatever it says, PoSt goes before sealing. */
public enum Priority {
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
