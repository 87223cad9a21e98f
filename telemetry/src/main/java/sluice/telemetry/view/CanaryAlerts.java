package sluice.telemetry.view;

import java.util.ArrayList;
import java.util.List;
import sluice.gateway.canary.CanaryStatus;
import sluice.gateway.upstream.Route;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;
import sluice.telemetry.report.TimeText;

/** The alerts about canaries. A failure is critical unless an upstream would answer the real request. */
final class CanaryAlerts {
    private CanaryAlerts() {}

    static List<Alert> of(Snapshot cluster) {
        List<Alert> alerts = new ArrayList<>();
        for (NodeState gateway : cluster.gateways()) {
            GatewayHealth health = gateway.report().health();
            if (health == null || !gateway.answering() || gateway.state() == NodeState.State.STOPPING) {
                continue;
            }
            String at = cluster.gateways().size() > 1 ? " at " + gateway.name() : "";
            for (CanaryStatus canary : health.canaries()) {
                String title = "The canary of " + canary.circuit() + at;
                String detail = "Reason: " + Alert.sentence(JobRow.shortened(canary.reason()));
                if (canary.state() == CanaryStatus.State.FAILED) {
                    boolean alone = health.route(canary.circuit()) == Route.LOCAL;
                    alerts.add(new Alert(alone, title + " failed", detail, remedy(canary), "", "", false));
                } else if (canary.state() == CanaryStatus.State.OVERDUE) {
                    alerts.add(Alert.warning(
                            "", title + " is overdue", detail, "Until one ends, only real PoSts can show a fault."));
                }
            }
        }
        return alerts;
    }

    private static String remedy(CanaryStatus canary) {
        return "Mend that before a real PoSt meets it. This alert ends when one passes, and the next is due "
                + (canary.nextInMillis() == 0 ? "now." : "in " + TimeText.of(canary.nextInMillis()) + ".");
    }
}
