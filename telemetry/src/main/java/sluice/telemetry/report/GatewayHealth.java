package sluice.telemetry.report;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.canary.CanaryStatus;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.upstream.Comparison;
import sluice.gateway.upstream.Route;

/**
 * Whether a gateway could have each of its circuits proved now, what is wrong with its disk, what its
 * canaries have found, and what it knows of the chain.
 *
 * @param comparison null without an upstream
 */
public record GatewayHealth(
        List<Circuit> circuits,
        List<Trouble> troubles,
        @Nullable Comparison comparison,
        List<CanaryStatus> canaries,
        @Nullable ChainReport chain) {
    /** Stands for every circuit where none is known, so that an empty list is never taken for good news. */
    public static final String ANY = "any";

    /**
     * One circuit.
     *
     * @param starting it cannot be proved yet, and the gateway has only just started, so that is no alarm
     * @param reason why it cannot be proved, or empty
     */
    public record Circuit(String circuit, boolean canProve, boolean starting, String reason) {}

    /** A node of an earlier build sends no canaries. */
    public GatewayHealth {
        canaries = Objects.requireNonNullElse(canaries, List.of());
    }

    public GatewayHealth(List<Circuit> circuits, List<Trouble> troubles) {
        this(circuits, troubles, null, List.of(), null);
    }

    /** Of the routes that this circuit's requests may take, the one that leans most on Sluice's provers. */
    public Route route(String circuit) {
        return comparison == null
                ? Route.LOCAL
                : (circuit.equals(ANY)
                                ? Stream.of(ProofKind.values())
                                : Stream.of(CircuitId.parse(circuit).kind()))
                        .map(comparison.routes()::boldest)
                        .max(Comparator.naturalOrder())
                        .orElseThrow();
    }

    /** Why a circuit cannot be proved, if it cannot. */
    public Optional<String> obstacle(String circuit) {
        return circuits.stream()
                .filter(one -> !one.canProve && (one.circuit.equals(circuit) || one.circuit.equals(ANY)))
                .map(Circuit::reason)
                .findFirst();
    }
}
