package sluice.app.cluster;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Sizes;
import sluice.app.cli.Table;
import sluice.app.client.ServerOptions;
import sluice.gateway.cuzk.EngineClient;
import sluice.telemetry.report.TimeText;
import sluice.telemetry.view.ChainStatus;
import sluice.telemetry.view.ClusterReport;

@Command(name = "status", description = "Shows the nodes, gateways and workers, as one gateway sees them.")
final class StatusCommand extends BaseCommand {
    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        try (EngineClient client = server.connect()) {
            ClusterReport report = Maintenance.status(client);
            if (format.json()) {
                out().println(Maintenance.JSON.valueToTree(report).toPrettyString());
            } else {
                print(report);
            }
        }
    }

    private void print(ClusterReport report) {
        out().println("Coordinator: " + (report.coordinator().isEmpty() ? "none" : report.coordinator()));
        ClusterReport.Build own = report.release();
        if (own != null && report.nodes().isEmpty()) {
            out().printf("Release: %s, protocol %s, store %d%n", own.version(), own.protocol(), own.store());
        }
        table(
                List.of("NODE", "ADDRESS", "ROLES", "STATE", "RELEASE", "PROTOCOL", "STORE"),
                report.nodes(),
                StatusCommand::cells);
        table(
                List.of("CIRCUIT", "GATEWAY", "CAN PROVE"),
                report.circuits(),
                one -> List.of(
                        one.circuit(),
                        one.gateway(),
                        one.canProve() ? "yes" : (one.starting() ? "not yet: " : "no: ") + one.reason()));
        table(
                List.of("CANARY", "GATEWAY", "STATE", "LAST PASSED", "NEXT"),
                report.canaries(),
                one -> List.of(
                        one.circuit(),
                        one.gateway(),
                        one.state(),
                        one.passedMillisAgo() == null ? "never" : TimeText.of(one.passedMillisAgo()) + " ago",
                        one.nextInMillis() == 0 ? "due" : "in " + TimeText.of(one.nextInMillis())));
        table(
                List.of("GATEWAY", "PENDING", "IN PROGRESS", "IN FLIGHT"),
                report.gateways(),
                gateway -> List.of(gateway.name(), gateway.pending(), gateway.inProgress(), gateway.inFlight()));
        table(
                List.of("WORKER", "ROLE", "MODE", "HELD", "IN FLIGHT", "DONE", "CIRCUITS"),
                report.workers(),
                worker -> List.of(
                        worker.name(),
                        worker.role(),
                        worker.stale()
                                ? "no answer (was " + worker.mode() + ")"
                                : worker.mode() + (worker.reason().isEmpty() ? "" : " (" + worker.reason() + ")"),
                        worker.held(),
                        worker.inFlight(),
                        worker.done(),
                        String.join(",", worker.circuits())));
        table(
                List.of("COURIER", "BUFFERS", "RECEIVED", "CORRUPT CHUNKS"),
                report.transfers(),
                transfers -> List.of(
                        transfers.name(),
                        transfers.inFlight(),
                        Sizes.format(transfers.bytesReceived()),
                        transfers.corruptChunks()));
        ChainStatus chain = report.chain();
        if (chain != null && !chain.miners().isEmpty()) {
            table(ChainText.HEADINGS, ChainText.rows(chain), row -> row);
            out().printf("%n%s%n", ChainText.safety(chain));
        }
        report.warnings().forEach(warning -> out().printf("%nWarning: %s%n", warning));
        report.alerts()
                .forEach(alert -> out().printf(
                                "%n%s: %s. %s %s%n",
                                alert.critical() ? "Critical" : "Warning",
                                alert.title(),
                                alert.detail(),
                                alert.remedy()));
    }

    private static List<Object> cells(ClusterReport.Member node) {
        ClusterReport.Build release = node.release();
        return Stream.<Object>concat(
                        Stream.of(node.name(), node.address(), String.join(",", node.roles()), node.state()),
                        release == null
                                ? Stream.of("?", "?", "?")
                                : Stream.of(release.version(), release.protocol(), release.store()))
                .toList();
    }

    private <T> void table(List<String> headings, List<T> rows, Function<T, List<Object>> cells) {
        if (!rows.isEmpty()) {
            Stream<List<String>> body = rows.stream()
                    .map(cells)
                    .map(row -> row.stream().map(Object::toString).toList());
            out().println();
            Table.print(out(), Stream.concat(Stream.of(headings), body).toList());
        }
    }
}
