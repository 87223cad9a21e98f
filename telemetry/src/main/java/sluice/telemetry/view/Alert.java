package sluice.telemetry.view;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import sluice.telemetry.report.Snapshot;

/**
 * Something that an operator should see on every view.
 *
 * @param job the job that it is about, or empty
 * @param node the node that it is about, or empty
 * @param dismissible whether an operator can take it down, by its job
 */
public record Alert(
        boolean critical, String title, String detail, String remedy, String job, String node, boolean dismissible) {
    /** PoSt first, and then the other critical ones. */
    public static List<Alert> all(Snapshot cluster) {
        return Stream.of(
                        GatewayAlerts.of(cluster),
                        CanaryAlerts.of(cluster),
                        ChainAlerts.of(cluster),
                        UpstreamAlerts.of(cluster),
                        NodeAlerts.of(cluster))
                .flatMap(List::stream)
                .sorted(Comparator.comparing(alert -> !alert.critical))
                .toList();
    }

    static Alert critical(String node, String title, String detail, String remedy) {
        return new Alert(true, title, sentence(detail), remedy, "", node, false);
    }

    static Alert warning(String node, String title, String detail, String remedy) {
        return new Alert(false, title, sentence(detail), remedy, "", node, false);
    }

    /** Its first letter stays, since a reason may begin with a name or a path. */
    static String sentence(String text) {
        return text.isEmpty() || text.endsWith(".") ? text : text + ".";
    }
}
