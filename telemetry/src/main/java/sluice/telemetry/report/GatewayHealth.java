package sluice.telemetry.report;

import java.util.List;
import java.util.Optional;
import sluice.gateway.jobs.Trouble;

/** Whether a gateway could have each of its circuits proved now, and what is wrong with its disk. */
public record GatewayHealth(List<Circuit> circuits, List<Trouble> troubles) {
    /** Stands for every circuit where none is known, so that an empty list is never taken for good news. */
    public static final String ANY = "any";

    /**
     * One circuit.
     *
     * @param starting it cannot be proved yet, and the gateway has only just started, so that is no alarm
     * @param reason why it cannot be proved, or empty
     */
    public record Circuit(String circuit, boolean canProve, boolean starting, String reason) {}

    /** Why a circuit cannot be proved, if it cannot. */
    public Optional<String> obstacle(String circuit) {
        return circuits.stream()
                .filter(one -> !one.canProve && (one.circuit.equals(circuit) || one.circuit.equals(ANY)))
                .map(Circuit::reason)
                .findFirst();
    }
}
