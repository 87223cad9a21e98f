package sluice.gateway.upstream;

import java.time.Duration;
import sluice.filecoin.ProofKind;

/**
 * How long a request may keep its room in the intake, while it waits for the upstream or for a disk to take it.
 *
 * @param whileFaulty for any kind, once the upstream is known to be out of reach. It bridges a quick restart
 * @param betweenProbes how often the upstream is asked whether it is there
 * @param probe how long it has to say so
 */
record Timeouts(Duration post, Duration sealing, Duration whileFaulty, Duration betweenProbes, Duration probe) {
    static final Timeouts USUAL = new Timeouts(
            Duration.ofSeconds(20),
            Duration.ofMinutes(2),
            Duration.ofSeconds(3),
            Duration.ofSeconds(2),
            Duration.ofSeconds(10));

    Duration of(ProofKind kind) {
        return kind.isPost() ? post : sealing;
    }
}
