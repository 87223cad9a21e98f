package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.app.client.Proofs.assertProves;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import sluice.app.Cli;
import sluice.app.client.RequestFlags;
import sluice.app.cluster.Maintenance;
import sluice.app.config.Settings;
import sluice.dashboard.Browser;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.cuzk.ProverPool;

/** A Sluice in front of a second Sluice, both in this JVM, steered as an operator would. */
@Timeout(240)
class UpstreamTest {
    private static final ProofRequest WINDOW = RequestFlags.window(1, 1);
    private static final String WPOST = "/gateways/0/comparison/kinds/2";

    @TempDir
    Path folder;

    private final class Gateway implements AutoCloseable {
        final String address;
        final Settings settings;
        final NodeAssembly node;
        final Optional<URI> page;
        final Listener listener;

        Gateway(String name, Object... flags) throws IOException {
            address = "unix://" + folder.resolve(name + ".sock");
            settings = Settings.parse(config(
                            "--listen=" + address,
                            "--data-dir=" + folder.resolve(name),
                            "--params=" + Cli.parameters("wpost-2k"),
                            "--set=gpu.circuits=[wpost-2k]",
                            "--set=params.not-needed=[porep,snap,winning]",
                            "--set=jobs.disk-reserve=0",
                            List.of(flags))
                    .succeeds()
                    .out());
            node = new NodeAssembly("local", settings, Wiring.PLAIN);
            var processes = new NodeProcesses(settings, Wiring.PLAIN, node);
            List<DeviceSpec> apart = new Roles(settings).addTo(node);
            page = node.observer().serve(settings.http());
            listener = new Listener(
                    settings,
                    node.service(),
                    ProverPool.NONE,
                    node.router(),
                    List.of(Maintenance.service(node.observer().administration(), false)));
            processes.start(Optional.empty(), apart);
            assertThat(new WarmUp("local", settings, node, processes).await()).contains("ready to prove wpost-2k");
            node.observer().ready();
        }

        void prove() {
            try (EngineClient curio = EngineClient.plain(Endpoint.parse(address))) {
                assertProves(
                        curio.call(engine -> engine.prove(RequestFlags.prove("wdpost", WINDOW)))
                                .getResult(),
                        WINDOW);
            }
        }

        Cli run(Object... arguments) {
            return Cli.run(Cli.words(arguments), "--addr", address);
        }

        JsonNode compare() throws IOException {
            return run("compare", "--json").json();
        }

        List<JsonNode> alerts() throws IOException {
            return run("cluster", "status", "--json")
                    .json()
                    .get("alerts")
                    .valueStream()
                    .filter(alert -> alert.get("title").asText().endsWith("cannot be proved"))
                    .toList();
        }

        HttpResponse<String> http(String path, Optional<String> order) throws Exception {
            var request = HttpRequest.newBuilder(page.orElseThrow().resolve(path))
                    .header(
                            "Authorization",
                            "Bearer "
                                    + Files.readString(settings.http().tokenFile())
                                            .strip());
            order.map(HttpRequest.BodyPublishers::ofString).ifPresent(request::POST);
            try (var client = HttpClient.newHttpClient()) {
                return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            }
        }

        @Override
        public void close() {
            listener.close();
            node.close();
        }
    }

    private static Cli config(Object... flags) {
        return Cli.run("config", "--allow-test-params", "--backend=cpu", Cli.words(flags));
    }

    private static void eventually(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(100);
        }
    }

    @Test
    void fromMirrorToLocalAndBack() throws Exception {
        try (var back = new Gateway("back", "--http=off");
                var front = new Gateway("front", "--http=127.0.0.1:0", "--upstream=" + back.address)) {
            back.run("compare").fails("no gateway has an upstream");
            front.prove();
            eventually(() ->
                    front.compare().at(WPOST).findValues("verified").stream().allMatch(count -> count.asInt() == 1));
            assertThat(front.run("compare").succeeds().out())
                    .containsPattern("wpost +mirror +1 +0 +0 +0")
                    .containsPattern("wpost +sluice +1 +1 +0 +0 ")
                    .containsPattern("wpost +upstream +1 +1 +0 +0 ");

            front.run("route", "wpost=loco").fails("'loco' is not a route");
            assertThat(front.run("route", "wpost=fallback").succeeds().out()).contains("wpost=fallback");
            front.prove();
            assertThat(front.compare().at(WPOST + "/sluice/proved").asInt()).isEqualTo(2);

            front.run("cluster", "drain", "local").succeeds();
            eventually(() -> !front.alerts().isEmpty());
            assertThat(front.alerts()).noneMatch(alert -> alert.get("critical").asBoolean());
            front.prove();
            assertThat(front.compare().at(WPOST + "/fell_back").asInt()).isOne();

            assertThat(front.http("api/controls/route", Optional.of("{}")).statusCode())
                    .isEqualTo(400);
            assertThat(front.http("api/controls/route", Optional.of("{\"routes\": \"upstream\"}"))
                            .body())
                    .contains("\"changed\":true");
            assertThat(front.alerts()).isEmpty();
            // The API gives the last report, and the command asks for a new one.
            eventually(() -> new ObjectMapper()
                    .readTree(front.http("api/compare", Optional.empty()).body())
                    .at(WPOST)
                    .equals(front.compare().at(WPOST)));

            front.run("route", "f01000:local").succeeds();
            assertThat(front.alerts()).anyMatch(alert -> alert.get("critical").asBoolean());
        }
    }

    @Tag("slow")
    @Test
    void thePageListsADisagreementAndChangesARoute() throws Exception {
        try (var front = new Gateway("front", "--http=127.0.0.1:0", "--upstream=unix://" + folder.resolve("none"));
                var browser = new Browser()) {
            assertThatThrownBy(front::prove).hasMessageContaining("the upstream at");
            browser.open(front.page.orElseThrow(), "compare");
            browser.see(".alerts", "The upstream of local does not answer");
            browser.see(".disagreements", "wdpost", "f01000", "Verified after", "Failed after");

            browser.press("select[aria-label='Route of WindowPoSt']", "l");
            browser.see("dialog", "Route WindowPoSt to local on local?");
            browser.press(
                    "dialog input",
                    Files.readString(front.settings.http().tokenFile()).strip(),
                    Keys.ENTER);
            browser.see(".news", "done");
            front.prove();
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void settingsThatCannotWorkAreRefused() {
        config("--route=mirror").fails("upstream.routes (--route)", "needs an upstream");
        config("--upstream=127.0.0.1:9820").fails("cannot be its own upstream");
        config("--upstream=127.0.0.1:9830", "--route=post=local").fails("--route", "unknown proof type 'post'");
        config("--upstream=https://127.0.0.1:9830").fails("plaintext");
    }
}
