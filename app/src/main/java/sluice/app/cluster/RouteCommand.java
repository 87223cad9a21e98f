package sluice.app.cluster;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sluice.actors.protocol.ControlResult;
import sluice.app.cli.BaseCommand;
import sluice.app.client.ServerOptions;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;

@Command(name = "route", description = "Shows or changes what Sluice proves and what its upstream does.")
public final class RouteCommand extends BaseCommand {
    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Option(names = "--gateway", paramLabel = "NAME", description = "Change only this one (default: every gateway).")
    private String gateway = "";

    @Parameters(
            paramLabel = "[MINER:][KIND=]ROUTE",
            description = "upstream, mirror, fallback or local, such as wpost=fallback or f01000:porep=local.")
    private List<String> changes = new ArrayList<>();

    @Override
    protected void run() {
        try (EngineClient client = server.connect()) {
            List<ControlResult> results = changes.isEmpty()
                    ? List.of()
                    : Maintenance.route(client, gateway.strip(), String.join(",", changes));
            Maintenance.compare(client)
                    .gateways()
                    .forEach(one ->
                            out().println(one.name() + ": " + one.comparison().routes()));
            if (results.stream().anyMatch(ControlResult::changed)) {
                progress().say("this lasts until the gateway restarts: to keep it, set upstream.routes too");
            }
            List<String> errors = results.stream()
                    .map(ControlResult::error)
                    .filter(error -> !error.isEmpty())
                    .toList();
            if (!errors.isEmpty()) {
                out().flush();
                throw new SluiceException(String.join("; ", errors));
            }
        }
    }
}
