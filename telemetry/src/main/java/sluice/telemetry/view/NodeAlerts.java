package sluice.telemetry.view;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import sluice.actors.model.Mode;
import sluice.actors.model.Role;
import sluice.actors.vitals.Failure;
import sluice.cluster.NodeInfo;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;
import sluice.telemetry.report.TimeText;

/** The alerts about nodes, their actors and their workers. */
final class NodeAlerts {
    private static final long FAILURE_SHOWN_MILLIS = 600_000;
    private static final long UNACCOUNTED_BYTES = 2L << 30;
    private static final Duration CERTIFICATE_NOTICE = Duration.ofDays(30);

    private NodeAlerts() {}

    static List<Alert> of(Snapshot cluster) {
        List<Alert> alerts = new ArrayList<>();
        for (NodeState node : cluster.nodes()) {
            String name = node.name();
            if (node.state() == NodeState.State.UNREACHABLE) {
                alerts.add(unreachable(name, "It has been silent for " + TimeText.of(node.silentMillis())));
            } else if (node.state() == NodeState.State.CUT_OFF) {
                alerts.add(Alert.critical(
                        name,
                        name + " is cut off",
                        "It reaches no coordinator node, so this page may show only part of the cluster",
                        "Check its network."));
            }
            if (node.answering()) {
                actors(node, alerts);
                workers(node, cluster, alerts);
                upkeep(node, cluster.at(), alerts);
            }
        }
        cluster.unheard().stream()
                .filter(member -> member.state() == NodeInfo.State.UNREACHABLE)
                .forEach(member -> alerts.add(unreachable(member.name(), "It has sent this node no report")));
        return alerts;
    }

    private static Alert unreachable(String name, String detail) {
        return Alert.critical(name, name + " is unreachable", detail, "Check its process and network.");
    }

    private static void actors(NodeState node, List<Alert> alerts) {
        String name = node.name();
        NodeReport report = node.report();
        if (!report.faults().isEmpty()) {
            alerts.add(Alert.critical(
                    name, name + " is unhealthy", String.join("; ", report.faults()), "Read its log, and restart it."));
        }
        for (NodeReport.Actor actor : report.actors()) {
            Failure failure = actor.lastFailure();
            if (actor.state() == NodeReport.Actor.State.STUCK) {
                alerts.add(Alert.critical(
                        name,
                        "An actor of " + name + " is stuck",
                        actor.path() + " has not moved for " + TimeText.of(actor.delayMillis()),
                        "Take a thread dump of pid " + report.memory().pid() + ", and restart the node."));
            } else if (failure != null && report.at() - failure.at() < FAILURE_SHOWN_MILLIS) {
                alerts.add(Alert.warning(
                        name,
                        "An actor of " + name + " failed",
                        actor.path() + " threw " + JobRow.shortened(failure.reason()),
                        "This is a bug: keep the node's log, which has the stack trace."));
            }
        }
    }

    private static void workers(NodeState node, Snapshot cluster, List<Alert> alerts) {
        for (NodeView.Worker worker : NodeView.workers(node)) {
            if (worker.mode().equals(ApiJson.word(Mode.SET_ASIDE))) {
                String suspect = worker.role() == Role.GPU ? "the card" : "the machine's memory";
                alerts.add(Alert.critical(
                        node.name(),
                        worker.name() + " is set aside",
                        worker.reason(),
                        "Test " + suspect + ", and then resume it."));
            }
        }
        node.report().statuses().devices().stream()
                .filter(device -> NodeView.tooSlow(device, cluster))
                .forEach(device -> alerts.add(Alert.critical(
                        node.name(),
                        device.name() + " has fallen back to the CPU",
                        "Full-size proofs will be late, since " + device.fallback(),
                        "Run 'sluice doctor' there, and restart the node once its card works.")));
    }

    private static void upkeep(NodeState node, long now, List<Alert> alerts) {
        String name = node.name();
        long resident = node.report().memory().residentBytes();
        if (node.unaccountedBytes() > Math.max(UNACCOUNTED_BYTES, resident / 4)) {
            alerts.add(Alert.warning(
                    name,
                    name + " holds memory that is not accounted for",
                    "It uses %d GiB and can explain %d".formatted(resident >> 30, node.accountedBytes() >> 30),
                    "If that grows, drain the node and restart it."));
        }
        Long expiry = node.report().certificateExpiry();
        if (expiry != null && expiry - now < CERTIFICATE_NOTICE.toMillis()) {
            alerts.add(Alert.warning(
                    name,
                    "The certificate of " + name + " is running out",
                    "It is valid until " + Instant.ofEpochMilli(expiry),
                    "Issue another with 'sluice cluster init'."));
        }
    }
}
