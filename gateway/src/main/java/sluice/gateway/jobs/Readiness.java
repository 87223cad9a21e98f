package sluice.gateway.jobs;

import java.util.List;
import java.util.Optional;
import sluice.filecoin.CircuitId;

/**
 * Whether a request for a circuit would be proved if it came now.
 *
 * @param obstacle why not, in one sentence
 */
public record Readiness(CircuitId circuit, Optional<String> obstacle) {
    public static Optional<Readiness> find(List<Readiness> all, String circuit) {
        return all.stream()
                .filter(one -> one.circuit.toString().equals(circuit))
                .findAny();
    }

    public boolean canProve() {
        return obstacle.isEmpty();
    }
}
