package sluice.app.client;

import cuzk.v1.PreloadSrsRequest;
import cuzk.v1.PreloadSrsResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sluice.filecoin.CircuitId;
import sluice.gateway.cuzk.EngineClient;

@Command(name = "preload", description = "Has a running server load a circuit's parameters.")
public final class PreloadCommand extends ClientCommand {
    @Option(
            names = {"-c", "--circuit-id"},
            required = true,
            paramLabel = "ID",
            description = "The circuit, such as porep-32g.")
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CircuitId circuit;

    @Override
    protected void run() {
        var request =
                PreloadSrsRequest.newBuilder().setCircuitId(circuit.toString()).build();
        try (EngineClient client = connect()) {
            PreloadSrsResponse response = client.call(engine -> engine.preloadSRS(request));
            if (response.getAlreadyLoaded()) {
                line("%s already loaded", circuit);
            } else {
                line("%s loaded in %d ms", circuit, response.getLoadTimeMs());
            }
        }
    }
}
