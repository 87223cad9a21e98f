package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.telemetry.chain.StandInChain;

/** An alert on a series that does not exist never fires, and nothing says so. */
class MonitoringTest {
    private static final Path MONITORING = Path.of(System.getProperty("sluice.root"), "deploy", "monitoring");
    private static final Pattern SELECTOR = Pattern.compile("\\b((?:sluice|cuzk)_\\w+)(?:\\{([^}]*)})?");
    private static final Pattern LABEL = Pattern.compile("(\\w+)=~?\"");

    @TempDir
    Path folder;

    @Test
    void aNodeHasEveryMetricAndLabelThatTheAlertsAndGrafanaSelect() throws Exception {
        String grafana = String.join(
                "\n",
                new ObjectMapper()
                        .readTree(MONITORING.resolve("grafana.json").toFile())
                        .findValuesAsText("expr"));
        var selectors = SELECTOR.matcher(Files.readString(MONITORING.resolve("alerts.yml")) + grafana)
                .results()
                .toList();
        assertThat(selectors).hasSizeGreaterThan(20);

        try (var chain = new StandInChain();
                ServerProcess node = start(chain)) {
            Cli.run("bench", "--addr", node.endpoint(), "single", Cli.officialRequest("wpost-2k-v1"))
                    .succeeds();
            var page = Pattern.compile("dashboard at (\\S+)").matcher(node.log());
            assertThat(page.find()).isTrue();
            URI metrics = URI.create(page.group(1)).resolve("/metrics");
            // The cluster's gauges follow the node's reports, which come once a second.
            eventually(() -> {
                List<String> series = get(metrics).lines().toList();
                assertThat(selectors).allSatisfy(selector -> assertSelectsOneOf(selector, series));
            });
        }
    }

    private static void assertSelectsOneOf(MatchResult selector, List<String> series) {
        List<String> labels = LABEL.matcher(String.valueOf(selector.group(2)))
                .results()
                .map(label -> label.group(1) + "=")
                .filter(label -> !label.equals("job=")) // Prometheus adds it.
                .toList();
        assertThat(series.stream().filter(line -> line.matches(selector.group(1) + "[ {].*")))
                .as(selector.group())
                .anyMatch(line -> labels.stream().allMatch(line::contains));
    }

    private ServerProcess start(StandInChain chain) throws Exception {
        Cli.run("cluster", "init", "--dir", folder, "box").succeeds();
        var flags = List.of(
                "--http=127.0.0.1:0",
                "--bind=127.0.0.1:0",
                "--certificate=" + folder.resolve("box.pem"),
                "--upstream=unix://" + folder.resolve("none"),
                "--route=local",
                "--set=canary.enabled=true",
                "--chain-miners=f01000",
                "--set=chain.token-file=" + Files.writeString(folder.resolve("token"), chain.apiInfo()));
        return new ServerProcess(folder, "127.0.0.1:0", flags, "wpost-2k");
    }

    private static String get(URI address) throws IOException, InterruptedException {
        try (var client = HttpClient.newHttpClient()) {
            return client.send(HttpRequest.newBuilder(address).build(), BodyHandlers.ofString())
                    .body();
        }
    }
}
