package sluice.gateway.jobs;

import java.util.Optional;
import sluice.filecoin.CircuitId;

/**
 * Whether a request for a circuit would be proved if it came now.
 *
 * @param obstacle why not, in one sentence
 */
public record Readiness(CircuitId circuit, Optional<String> obstacle) {
    public boolean canProve() {
        return obstacle.isEmpty();
    }
}
