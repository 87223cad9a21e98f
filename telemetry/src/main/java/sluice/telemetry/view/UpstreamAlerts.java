package sluice.telemetry.view;

import java.util.ArrayList;
import java.util.List;
import sluice.gateway.upstream.Comparison;
import sluice.gateway.upstream.Route;
import sluice.gateway.upstream.Routes;
import sluice.telemetry.report.ComparisonReport;
import sluice.telemetry.report.Snapshot;

/** The alerts about upstreams. They take the place of those about Sluice's provers for whatever is routed past them. */
final class UpstreamAlerts {
    private static final long SHOWN_MILLIS = 3_600_000;

    private UpstreamAlerts() {}

    static List<Alert> of(Snapshot cluster) {
        List<Alert> alerts = new ArrayList<>();
        for (ComparisonReport.Gateway gateway : ComparisonReport.of(cluster).gateways()) {
            if (gateway.answering()) {
                alerts.addAll(of(gateway.name(), gateway.comparison(), cluster.at() - SHOWN_MILLIS));
            }
        }
        return alerts;
    }

    private static List<Alert> of(String gateway, Comparison comparison, long since) {
        List<Alert> alerts = new ArrayList<>();
        Routes routes = comparison.routes();
        if (!comparison.fault().isEmpty() && routes.uses(route -> route != Route.LOCAL)) {
            alerts.add(new Alert(
                    routes.uses(Route::forwards),
                    "The upstream of " + gateway + " does not answer",
                    Alert.sentence(comparison.upstream() + ": " + comparison.fault()),
                    "Start it, or let Sluice prove with 'sluice route fallback'.",
                    "",
                    "",
                    false));
        }
        for (Comparison.Kind kind : comparison.kinds()) {
            Comparison.Failure failure = kind.upstream().lastFailure();
            if (kind.kind().isPost() && failure != null && failure.at() > since) {
                alerts.add(Alert.critical(
                        "",
                        "The upstream failed a " + kind.kind().title() + " for miner " + failure.miner(),
                        "Reason: " + failure.reason(),
                        "See the upstream's log. This alert ends an hour after the failure."));
            }
        }
        if (comparison.disagreements().stream().anyMatch(one -> one.at() > since)) {
            alerts.add(Alert.warning(
                    "",
                    gateway + " and its upstream disagree",
                    "In the last hour one proved what the other could not, or the upstream's proof did not verify",
                    "See Compare, or 'sluice compare'."));
        }
        return alerts;
    }
}
