package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.app.client.ServerProcess.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.v1.AwaitProofResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;

/** What a real node tells scripts, on its HTTP port and through {@code cluster status}. */
@Timeout(600)
class ReleasedAnswersTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final List<String> ROUTES = List.of(
            "/status",
            "/api/summary",
            "/api/flow",
            "/api/history",
            "/api/nodes",
            "/api/actors",
            "/api/devices",
            "/api/trace",
            "/api/actor?node=gate&path=/user/site/cpu",
            "/api/jobs");

    @TempDir
    static Path folder;

    private static ServerProcess node;
    private static URI page;

    /** As in the file: a route, a path with * for any index, and a JSON type; or a metric with its type or labels. */
    private final Set<String> seen = new HashSet<>();

    @BeforeAll
    static void start() throws Exception {
        Cli.run("cluster", "init", "--dir", folder, "gate").succeeds();
        var flags = List.of(
                "--name=gate",
                "--http=127.0.0.1:0",
                "--bind=127.0.0.1:0",
                "--certificate=" + folder.resolve("gate.pem"));
        node = new ServerProcess(folder, "127.0.0.1:0", flags, WINDOW.toString());
        page = URI.create(Pattern.compile("dashboard at (\\S+)")
                .matcher(node.log())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        eventually(() -> text("/readyz").equals("ready\n")
                && !status().get("coordinator").asText().isEmpty());
        eventually(() -> text("/metrics").contains("sluice_can_prove{circuit=\"wpost-2k\"} 1"));
    }

    @AfterAll
    static void stop() {
        HTTP.close();
        node.close();
    }

    /** The file was drawn from that release's own answers, while it proved one PoSt and failed another and a PoRep. */
    @Test
    void everyRouteKeyAndMetricOfReleaseFa192a7IsStillGiven() throws Exception {
        List<String> released = Files.readAllLines(
                Path.of(System.getProperty("sluice.root"), "app/src/test/resources/released/fa192a7-answers.txt"));
        order("cancel", submit(Fixtures.create(CircuitId.parse("porep-2k"), 1)));
        ProofRequest damaged = Fixtures.create(WINDOW, 2);
        ((Payload.Entries) damaged.payload()).entries().get(1)[Long.BYTES] ^= 1;
        node.await(submit(damaged));

        // A few short jobs may never make a stage the bottleneck, but a drain does.
        order("drain", "gate");
        eventually(() -> json("/api/flow").at("/bottleneck/stage").isTextual());
        look();
        order("resume", "gate");
        // Some keys show only while a partition is being proved.
        for (int seed = 3; seed < 9 && !seen.containsAll(released); seed++) {
            String job = submit(Fixtures.create(WINDOW, seed));
            eventually(() -> {
                look();
                return json("/api/jobs/" + job).at("/job/ended_at").isNumber();
            });
            assertThat(node.await(job).getStatus()).isEqualTo(AwaitProofResponse.Status.COMPLETED);
            note("/api/controls/VERB", "", order("resume", "gate"));
            note("cluster-status", "", status());
            look();
        }

        assertThat(released)
                .hasSizeGreaterThan(400)
                .filteredOn(key -> !seen.contains(key))
                .isEmpty();
    }

    @Test
    void drainingTheLastProverShowsEverywhere() throws Exception {
        assertThat(Cli.run("cluster", "drain", "--addr", node.endpoint(), "gate")
                        .succeeds()
                        .out())
                .endsWith("gate: drained\n");
        assertThat(status().get("workers").findValuesAsText("mode")).containsOnly("drained");

        eventually(() -> text("/metrics").contains("sluice_can_prove{circuit=\"wpost-2k\"} 0"));
        assertThat(json("/api/circuits").get("circuits"))
                .noneMatch(circuit -> circuit.get("can_prove").asBoolean());
        assertThat(json("/api/summary").findValuesAsText("title")).contains("wpost-2k cannot be proved");
        assertThat(Cli.run("cluster", "status", "--addr", node.endpoint())
                        .succeeds()
                        .out())
                .contains("Critical: wpost-2k cannot be proved")
                .containsPattern("RELEASE +PROTOCOL +STORE")
                .containsPattern("wpost-2k +gate +no: ");
        assertThat(text("/readyz")).isEqualTo("ready\n");

        Cli.run("cluster", "resume", "--addr", node.endpoint(), "gate").succeeds();
        eventually(() -> text("/metrics").contains("sluice_can_prove{circuit=\"wpost-2k\"} 1"));
    }

    @Test
    void malformedInputIsOneLineOfTheLog() throws Exception {
        assertThat(json("/api/jobs?miner=a%0Ab").get("error").asText()).contains("f01000");

        assertThat(node.log().lines().filter(line -> line.contains("refused GET /api/jobs")))
                .singleElement()
                .asString()
                .contains("400", "miner must be");
    }

    private void look() throws Exception {
        for (String route : ROUTES) {
            note(route.replaceFirst("\\?.*", ""), "", json(route));
        }
        for (String job : json("/api/jobs").findValuesAsText("id")) {
            note("/api/jobs/ID", "", json("/api/jobs/" + job));
        }
        text("/metrics")
                .lines()
                .map(line -> line.startsWith("#")
                        ? line.substring(2)
                        : line.replaceAll("=\"[^\"]*\"", "").replaceFirst("^(\\w+)(?:\\{(.*)})? .*", "$1{$2}"))
                .forEach(metric -> seen.add("/metrics " + metric));
    }

    /** A key that the release gave only as null may have any value. */
    private void note(String route, String path, JsonNode value) {
        seen.add(route + " " + path + " " + value.getNodeType().name().toLowerCase(Locale.ROOT));
        seen.add(route + " " + path + " null");
        value.properties().forEach(entry -> note(route, path + "/" + entry.getKey(), entry.getValue()));
        if (value.isArray()) {
            value.forEach(item -> note(route, path + "/*", item));
        }
    }

    private static String submit(ProofRequest request) {
        return node.engine().submitProof(EngineClient.message(request)).getJobId();
    }

    private static JsonNode status() throws IOException {
        return Cli.run("cluster", "status", "--json", "--addr", node.endpoint()).json();
    }

    private static JsonNode order(String verb, String target) throws Exception {
        return new ObjectMapper()
                .readTree(send(HttpRequest.newBuilder(page.resolve("/api/controls/" + verb))
                        .header(
                                "Authorization",
                                "Bearer "
                                        + Files.readString(folder.resolve("data/http-token"))
                                                .strip())
                        .POST(HttpRequest.BodyPublishers.ofString("{\"target\": \"" + target + "\"}"))));
    }

    private static JsonNode json(String path) throws Exception {
        return new ObjectMapper().readTree(text(path));
    }

    private static String text(String path) throws Exception {
        return send(HttpRequest.newBuilder(page.resolve(path)));
    }

    private static String send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
    }
}
