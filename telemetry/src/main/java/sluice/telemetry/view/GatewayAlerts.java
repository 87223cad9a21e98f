package sluice.telemetry.view;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.upstream.Route;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;
import sluice.telemetry.report.TimeText;

/** The alerts about proofs: those that failed, are late or cannot be made, and the disks that hold them. */
final class GatewayAlerts {
    private static final long LATE_WINDOW_MILLIS = 600_000;
    private static final long LATE_WINNING_MILLIS = 15_000;

    private GatewayAlerts() {}

    static List<Alert> of(Snapshot cluster) {
        List<Alert> alerts = new ArrayList<>(unprovable(cluster, Route.LOCAL));
        alerts.addAll(unprovable(cluster, Route.FALLBACK));
        for (Workload jobs : cluster.workloads()) {
            jobs.failedPosts().forEach(post -> alerts.add(failed(post)));
            jobs.tallies().forEach(tally -> late(tally).ifPresent(alerts::add));
        }
        int unlisted =
                cluster.jobs(jobs -> jobs.failedPostCount() - jobs.failedPosts().size());
        if (unlisted > 0) {
            alerts.add(Alert.critical(
                    "", unlisted + " more PoSt failed", "Only the latest are listed here", "See the failed jobs."));
        }
        for (NodeState gateway : cluster.gateways()) {
            health(gateway)
                    .ifPresent(health -> health.troubles().forEach(trouble -> alerts.add(of(gateway.name(), trouble))));
        }
        return alerts;
    }

    private static Optional<GatewayHealth> health(NodeState gateway) {
        return Optional.of(gateway)
                .filter(NodeState::answering)
                .map(node -> node.report().health());
    }

    /** One for each circuit on this route. A gateway that is stopping drains its own workers, which is no news. */
    private static List<Alert> unprovable(Snapshot cluster, Route route) {
        Map<String, SortedMap<String, String>> reasons = new TreeMap<>(Comparator.<String>reverseOrder());
        for (NodeState gateway : cluster.gateways()) {
            health(gateway).filter(_ -> gateway.state() != NodeState.State.STOPPING).stream()
                    .flatMap(health ->
                            health.circuits().stream().filter(circuit -> health.route(circuit.circuit()) == route))
                    .filter(circuit -> !circuit.canProve() && !circuit.starting())
                    .forEach(circuit -> reasons.computeIfAbsent(circuit.circuit(), _ -> new TreeMap<>())
                            .put(gateway.name(), circuit.reason()));
        }
        return reasons.entrySet().stream()
                .map(entry -> unprovable(
                        entry.getKey(), entry.getValue(), cluster.gateways().size() > 1, route))
                .toList();
    }

    private static Alert unprovable(String circuit, SortedMap<String, String> reasons, boolean several, Route route) {
        boolean any = circuit.equals(GatewayHealth.ANY);
        String title = (any ? "Nothing can be proved" : circuit + " cannot be proved")
                + (several ? " at " + String.join(", ", reasons.keySet()) : "");
        String detail = Set.copyOf(reasons.values()).size() == 1
                ? reasons.firstEntry().getValue()
                : reasons.entrySet().stream()
                        .map(one -> one.getKey() + ": " + one.getValue())
                        .collect(Collectors.joining("; "));
        if (route == Route.FALLBACK) {
            return Alert.warning(
                    "", title, "Reason: " + detail, "Until that is mended its requests go to the upstream.");
        }
        boolean sealing = CircuitId.all().stream()
                .anyMatch(id -> id.toString().equals(circuit) && !id.kind().isPost());
        String remedy = any
                ? "Run 'sluice doctor' on the gateway. 'sluice params fetch' brings parameters."
                : "Mend that, or list the circuit in params.not-needed if this site has no use for it.";
        return new Alert(!sealing, title, "Reason: " + Alert.sentence(detail), remedy, "", "", false);
    }

    private static Alert failed(Workload.FailedPost post) {
        JobRow job = post.job();
        int unnamed = post.faulty() - post.sectors().size();
        String sectors = String.join(", ", post.sectors()) + (unnamed > 0 ? " and " + unnamed + " more" : "");
        String detail = switch (post.faulty()) {
            case 0 -> job.error();
            case 1 -> "Sector " + sectors + " is faulty";
            default -> "Sectors " + sectors + " are faulty";
        };
        return new Alert(
                true,
                job.kind().title() + " failed for miner f0" + job.miner(),
                Alert.sentence(detail),
                job.remedy(),
                job.id(),
                "",
                true);
    }

    private static Optional<Alert> late(Workload.Tally tally) {
        long allowed = tally.kind() == ProofKind.WINDOW_POST ? LATE_WINDOW_MILLIS : LATE_WINNING_MILLIS;
        return Optional.ofNullable(tally.oldest())
                .filter(_ -> tally.kind().isPost() && tally.oldestMillis() > allowed)
                .map(job -> new Alert(
                        true,
                        job.kind().title() + " is late for miner f0" + job.miner(),
                        "It has been unfinished for " + TimeText.of(tally.oldestMillis()) + ".",
                        "See that a device that serves " + job.circuit() + " is in service.",
                        job.id(),
                        "",
                        false));
    }

    private static Alert of(String gateway, Trouble trouble) {
        return switch (trouble.kind()) {
            case DISK_FULL ->
                Alert.critical(
                        gateway,
                        "The disk of " + gateway + " is full",
                        trouble.detail(),
                        "Free space in its data-dir.");
            case SET_ASIDE ->
                Alert.warning(
                        gateway,
                        gateway + " has set damaged state aside",
                        trouble.detail(),
                        "Check its disk. Deleting what was set aside ends this alert.");
        };
    }
}
