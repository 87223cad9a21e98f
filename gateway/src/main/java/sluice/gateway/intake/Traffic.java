package sluice.gateway.intake;

import sluice.filecoin.ProofKind;

/** The kinds of call that must not delay each other. Each has a {@link Lane} of its own. */
public enum Traffic {
    /** Calls that need no token, such as health checks. */
    PUBLIC(1024),
    /** Questions and orders, which carry no proof request. */
    CONTROL(8192),
    /** Proof requests whose first bytes have yet to say their kind. */
    UNSORTED(4096),
    WINNING(512),
    POST(512),
    SEALING(2048);

    private final int maxCalls;

    Traffic(int maxCalls) {
        this.maxCalls = maxCalls;
    }

    public static Traffic of(ProofKind kind) {
        return switch (kind) {
            case POREP, SNAP -> SEALING;
            case WINDOW_POST -> POST;
            case WINNING_POST -> WINNING;
        };
    }

    public int maxCalls() {
        return maxCalls;
    }

    public boolean carriesProofs() {
        return this != PUBLIC && this != CONTROL;
    }
}
