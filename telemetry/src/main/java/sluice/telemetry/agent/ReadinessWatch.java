package sluice.telemetry.agent;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.gateway.jobs.Readiness;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.Host;

/**
 * Tells a circuit that cannot be proved from one that cannot be proved yet. A circuit is excused until it has once been
 * provable, but only while its gateway starts and for a little longer. One thread at a time uses it.
 */
final class ReadinessWatch {
    /** Workers on other nodes are heard from a few ticks after the gateway has joined them. */
    static final long AFTER_READY_MILLIS = 10_000;

    static final long LONGEST_START_MILLIS = 300_000;

    private final Set<String> wereProvable = new HashSet<>();
    private List<String> expected = List.of(GatewayHealth.ANY);
    private @Nullable Long startedAt;
    private long excusedUntil;

    /**
     * Each circuit as of now, which is in milliseconds on a steady clock.
     *
     * @param readiness empty if the gateway does not know, and an empty list if it has no parameters
     */
    List<GatewayHealth.Circuit> update(Optional<List<Readiness>> readiness, Host.Life life, long now) {
        if (startedAt == null || life == Host.Life.STARTING) {
            startedAt = Objects.requireNonNullElse(startedAt, now);
            excusedUntil = Math.min(now + AFTER_READY_MILLIS, startedAt + LONGEST_START_MILLIS);
        }
        if (readiness.isEmpty()) {
            return expected.stream()
                    .map(circuit ->
                            lacking(circuit, "the gateway has not yet found out, or its actor is not running", now))
                    .toList();
        }
        List<GatewayHealth.Circuit> circuits = readiness.get().isEmpty()
                ? List.of(lacking(GatewayHealth.ANY, "the gateway's folder has no parameters", now))
                : readiness.get().stream()
                        .map(circuit -> describe(circuit, now))
                        .toList();
        expected = circuits.stream().map(GatewayHealth.Circuit::circuit).toList();
        return circuits;
    }

    private GatewayHealth.Circuit describe(Readiness readiness, long now) {
        String circuit = readiness.circuit().toString();
        if (readiness.obstacle().isPresent()) {
            return lacking(circuit, JobRow.shortened(readiness.obstacle().get()), now);
        }
        wereProvable.add(circuit);
        return new GatewayHealth.Circuit(circuit, true, false, "");
    }

    private GatewayHealth.Circuit lacking(String circuit, String reason, long now) {
        return new GatewayHealth.Circuit(circuit, false, now < excusedUntil && !wereProvable.contains(circuit), reason);
    }
}
