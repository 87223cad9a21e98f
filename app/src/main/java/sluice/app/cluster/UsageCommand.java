package sluice.app.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Table;
import sluice.app.client.ServerOptions;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;
import sluice.telemetry.model.UsageQuery;
import sluice.telemetry.model.UsageReport;
import sluice.telemetry.view.ApiJson;

@Command(name = "usage", description = "Shows proofs, failures and card-seconds by day, miner and kind.")
public final class UsageCommand extends BaseCommand {
    @Option(
            names = "--from",
            paramLabel = "DAY",
            description = "The first day in UTC, such as 2026-03-01 (default: 30 days in all).")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "DAY", description = "The last day (default: today).")
    private @Nullable String to;

    @Option(names = "--miner", paramLabel = "ID", description = "Only this miner, such as f01000.")
    private @Nullable String miner;

    @Option(names = "--kind", paramLabel = "KIND", description = "Only porep, snap, wpost or winning.")
    private @Nullable String kind;

    @Option(names = "--by", paramLabel = "COLUMNS", description = "What to tell apart (default: day,miner,kind).")
    private @Nullable String by;

    @Option(names = "--csv", description = "Print the rows as CSV.")
    private boolean csv;

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Override
    protected void run() {
        if (csv && format.json()) {
            throw misuse("give --csv or --json, not both");
        }
        UsageReport report;
        try (EngineClient client = server.connect()) {
            report = Maintenance.usage(client, new UsageQuery.Words(from, to, miner, kind, by));
        }
        if (csv) {
            out().print(report.csv());
        } else if (format.json()) {
            out().println(ApiJson.MAPPER.valueToTree(report).toPrettyString());
        } else {
            print(report);
        }
        out().flush();
        if (!report.gap().isEmpty()) {
            throw new SluiceException(report.gap());
        }
    }

    private void print(UsageReport report) {
        out().printf(
                        "From %s to %s (UTC), at %s%n%n",
                        report.from(), report.to(), String.join(", ", report.gateways()));
        List<List<String>> table = new ArrayList<>();
        table.add(Stream.concat(report.by().stream(), Stream.of("proofs", "failures", "card-seconds"))
                .map(heading -> heading.toUpperCase(Locale.ROOT))
                .toList());
        report.rows().forEach(row -> table.add(cells(row.names(), row)));
        List<String> total = new ArrayList<>(Collections.nCopies(report.by().size(), ""));
        total.set(0, "total");
        table.add(cells(total, report.total()));
        Table.print(out(), table);
    }

    private static List<String> cells(List<String> names, UsageReport.Line line) {
        String seconds = String.format(Locale.ROOT, "%.1f", line.cardSeconds());
        return Stream.concat(names.stream(), Stream.of("" + line.proofs(), "" + line.failures(), seconds))
                .toList();
    }
}
