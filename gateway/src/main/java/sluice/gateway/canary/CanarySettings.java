package sluice.gateway.canary;

import java.time.Duration;
import sluice.filecoin.ProofKind;

/**
 * How often a gateway proves a PoSt of its own.
 *
 * @param winning the pause after a WinningPoSt canary that passed, if its cost asks for no longer one
 * @param window the same for WindowPoSt
 * @param share the part of one device's time, from 0 to 1, that all canaries together stay under
 */
public record CanarySettings(Duration winning, Duration window, double share) {
    Duration interval(ProofKind kind) {
        return kind == ProofKind.WINNING_POST ? winning : window;
    }

    /** A tenth is left for what is not measured, such as a load for sealing that a canary cut short. */
    double shareOf(ProofKind kind) {
        return share * (kind == ProofKind.WINNING_POST ? 0.2 : 0.7);
    }
}
