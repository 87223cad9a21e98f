package sluice.app.cluster;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Table;
import sluice.app.client.ServerOptions;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.upstream.Comparison;
import sluice.telemetry.report.ComparisonReport;
import sluice.telemetry.view.ApiJson;

@Command(name = "compare", description = "Shows how Sluice and its upstream have done, and where they disagree.")
public final class CompareCommand extends BaseCommand {
    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() {
        try (EngineClient client = server.connect()) {
            ComparisonReport report = Maintenance.compare(client);
            if (format.json()) {
                out().println(ApiJson.MAPPER.valueToTree(report).toPrettyString());
            } else {
                report.gateways().forEach(this::print);
            }
        }
    }

    private void print(ComparisonReport.Gateway gateway) {
        Comparison comparison = gateway.comparison();
        out().printf(
                        "Gateway %s%s, in front of %s, since %s%n",
                        gateway.name(),
                        gateway.answering() ? "" : " (which does not answer now)",
                        comparison.upstream(),
                        time(comparison.since()));
        if (!comparison.fault().isEmpty()) {
            out().println("The upstream does not answer: " + comparison.fault());
        }
        List<List<String>> kinds = new ArrayList<>();
        List<List<String>> provers = new ArrayList<>();
        kinds.add(cells("KIND", "ROUTE", "REQUESTS", "COPIES DROPPED", "FELL BACK", "DISAGREEMENTS"));
        provers.add(cells("KIND", "PROVER", "PROVED", "VERIFIED", "INVALID", "FAILED", "MEAN", "LONGEST"));
        for (Comparison.Kind row : comparison.kinds()) {
            String kind = row.kind().id();
            String route = comparison.routes().usual(row.kind()).word();
            kinds.add(cells(kind, route, row.requests(), row.dropped(), row.fellBack(), row.disagreements()));
            if (row.requests() > 0) {
                provers.add(cells(kind, "sluice", row.sluice()));
                provers.add(cells(kind, "upstream", row.upstream()));
            }
        }
        table(kinds);
        table(provers);
        List<String> exceptions = comparison.routes().rules().stream()
                .filter(rule -> rule.miner() != null)
                .map(Object::toString)
                .toList();
        if (!exceptions.isEmpty()) {
            out().printf("%nRoutes by miner: %s%n", String.join(", ", exceptions));
        }
        disagreements(comparison);
    }

    private void disagreements(Comparison comparison) {
        for (Comparison.Disagreement one : comparison.disagreements()) {
            out().printf(
                            "%n%s %s of %s on the route %s, request %s%n  Sluice:   %s%n  Upstream: %s%n",
                            time(one.at()),
                            one.kind().title(),
                            one.miner(),
                            one.route().word(),
                            one.requestId(),
                            one.sluice(),
                            one.upstream());
        }
        long all = comparison.kinds().stream()
                .mapToLong(Comparison.Kind::disagreements)
                .sum();
        if (all > comparison.disagreements().size()) {
            out().printf(
                            "%n%d earlier disagreements are in the gateway's log.%n",
                            all - comparison.disagreements().size());
        }
    }

    private void table(List<List<String>> rows) {
        if (rows.size() > 1) {
            out().println();
            Table.print(out(), rows);
        }
    }

    private static List<String> cells(String kind, String prover, Comparison.Tally tally) {
        return cells(
                kind,
                prover,
                tally.proved(),
                tally.verified(),
                tally.invalid(),
                tally.failed(),
                seconds(tally, tally.meanMillis()),
                seconds(tally, tally.maxMillis()));
    }

    private static List<String> cells(Object... values) {
        return Stream.of(values).map(Object::toString).toList();
    }

    private static String seconds(Comparison.Tally tally, long millis) {
        return tally.proved() == 0 ? "-" : String.format(Locale.ROOT, "%.1f s", millis / 1e3);
    }

    private static Instant time(long millis) {
        return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS);
    }
}
