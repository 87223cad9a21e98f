package sluice.telemetry.report;

import java.util.List;
import java.util.stream.Stream;
import sluice.gateway.upstream.Comparison;

/** The gateways that stand in front of an upstream, each with its own comparison. */
public record ComparisonReport(long at, List<Gateway> gateways) {
    /** Of one that is not answering, the comparison is the last that it gave. */
    public record Gateway(String name, boolean answering, Comparison comparison) {}

    public static ComparisonReport of(Snapshot cluster) {
        return new ComparisonReport(
                cluster.at(),
                cluster.gateways().stream()
                        .flatMap(node -> Stream.ofNullable(node.report().health())
                                .flatMap(health -> Stream.ofNullable(health.comparison()))
                                .map(comparison -> new Gateway(node.name(), node.answering(), comparison)))
                        .toList());
    }
}
