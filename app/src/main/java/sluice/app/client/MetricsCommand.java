package sluice.app.client;

import cuzk.v1.GetMetricsRequest;
import picocli.CommandLine.Command;
import sluice.gateway.cuzk.EngineClient;

@Command(name = "metrics", description = "Prints a running server's metrics in Prometheus's text format.")
public final class MetricsCommand extends ClientCommand {
    @Override
    protected void run() {
        try (EngineClient client = connect()) {
            out().print(client.call(engine -> engine.getMetrics(GetMetricsRequest.getDefaultInstance()))
                    .getPrometheusText());
            out().flush();
        }
    }
}
