package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.simulator.world.Rehearsal.Shape;
import sluice.telemetry.view.ApiJson;

/** The HTTP port as scripts and browsers meet it. */
class ApiTest {
    private static final Shape SHAPE = new Shape(2, 3, 1, 1_000, 100, 700, 10);
    private static final int JOBS = 60;
    private static final String TOKEN = "Authorization: Bearer " + SimulatedCluster.TOKEN;
    private static final String OWN = "Host: localhost:9821";

    private static SimulatedCluster cluster;

    private record Answer(int status, String head, String body) {}

    @BeforeAll
    static void start() throws IOException {
        cluster = new SimulatedCluster(SHAPE);
        cluster.world.submit(JOBS);
        cluster.run(30);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    /** Written out, since the JDK's client will not send a Host header of the caller's choosing. */
    private static Answer send(SimulatedCluster to, String request, String body, String... headers) throws IOException {
        try (var socket =
                new Socket(InetAddress.getLoopbackAddress(), to.address().getPort())) {
            String text = "%s HTTP/1.0\r\n%s\r\nContent-Length: %d\r\n\r\n%s"
                    .formatted(request, String.join("\r\n", headers), body.length(), body);
            socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            String[] parts =
                    new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8).split("\r\n\r\n", 2);
            return new Answer(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
        }
    }

    private static Answer get(String path) throws IOException {
        return send(cluster, "GET " + path, "", OWN);
    }

    private static JsonNode json(String path) throws IOException {
        Answer answer = get(path);
        assertThat(answer.status).as(answer.body).isEqualTo(200);
        return ApiJson.MAPPER.readTree(answer.body);
    }

    @Test
    void pagesListEveryGatewaysJobsOnce() throws IOException {
        List<String> ids = new ArrayList<>();
        String before = "";
        do {
            JsonNode page = json("/api/jobs?limit=7&before=" + before);
            assertThat(page.get("total").asInt()).isEqualTo(JOBS);
            ids.addAll(page.findValuesAsText("id"));
            before = page.get("next").textValue();
        } while (before != null);

        assertThat(ids).hasSize(JOBS).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.reverseOrder());
    }

    @ParameterizedTest
    @CsvSource({
        "miner=1002, 12",
        "miner=f01002, 12",
        "miner=+T01002+, 12",
        "miner=7, 0",
        "q=POREP-1003-, 12",
        "q=job000041, 1",
        "q=%25, 0",
        "kind=porep, 60",
        "kind=wpost, 0",
        "state=failed, 0",
        "q=&miner=&state=, 60"
    })
    void jobsAreFiltered(String query, int total) throws IOException {
        assertThat(json("/api/jobs?" + query).get("total").asInt()).isEqualTo(total);
    }

    @ParameterizedTest
    @CsvSource({
        "/api/jobs?miner=abc, 400, f01000", "/api/jobs?minor=1, 400, unknown parameter",
                "/api/jobs?limit=201, 400, 1 to 200",
        "/api/jobs?state=done, 400, completed", "/api/jobs?before=x, 400, next", "/api/nodes?offset=-1, 400, offset",
        "/api/actor?node=gpu0, 400, path is required", "/api/actor?node=x&path=y, 404, no node",
                "/api/jobs/x, 404, no job",
        "/../Page.class, 404, nothing", "/lib/../../page/index.html, 404, nothing", "/api/controls/drain, 405, POST"
    })
    void aBadRequestIsToldWhatIsWrong(String path, int status, String reason) throws IOException {
        Answer answer = get(path);

        assertThat(answer.status).isEqualTo(status);
        assertThat(ApiJson.MAPPER.readTree(answer.body).get("error").asText()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "localhost, 200",
        "127.0.0.1:9821, 200",
        "[::1]:9821, 200",
        "Sluice.Example:80, 200",
        "other.example, 403",
        "127.0.0.1.other.example, 403",
        "localhost.other.example, 403",
        "'', 403"
    })
    void onLoopbackOnlyOurOwnNamesMayRead(String host, int status) throws IOException {
        Answer answer = send(cluster, "GET /api/jobs", "", "Host: " + host);

        assertThat(answer.status).isEqualTo(status);
        assertThat(answer.head).doesNotContainIgnoringCase("access-control");
    }

    @Test
    void anOrderNeedsTheTokenOurOwnNameAndOurOwnPage() throws IOException {
        String drain = "POST /api/controls/drain";
        String order = "{\"target\": \"nobody\"}";

        assertThat(send(cluster, drain, order, OWN).status).isEqualTo(401);
        assertThat(send(cluster, drain, order, OWN, TOKEN + "x").status).isEqualTo(401);
        assertThat(send(cluster, drain, order, "Host: other.example", TOKEN).status)
                .isEqualTo(403);
        assertThat(send(cluster, drain, order, OWN, TOKEN, "Origin: http://other.example").status)
                .isEqualTo(403);
        assertThat(send(cluster, drain, order, OWN, TOKEN, "Origin: http://localhost:8000").status)
                .isEqualTo(403);
        assertThat(send(cluster, drain, order, OWN, TOKEN, "Origin: null").status)
                .isEqualTo(403);
        assertThat(send(cluster, drain, order, OWN, TOKEN, "Origin: http://localhost:9821").body)
                .contains("no worker");
        assertThat(send(cluster, "GET /healthz", "x", OWN).status).isEqualTo(400);
        assertThat(send(cluster, drain, "{}", OWN, TOKEN).body).contains("needs a target");
        assertThat(send(cluster, drain, "drain!", OWN, TOKEN).body).contains("JSON object");
        assertThat(send(cluster, drain, " ".repeat(5_000), OWN, TOKEN).status).isEqualTo(413);
    }

    @Test
    void offLoopbackReadingNeedsTheTokenAndProbesDoNot() throws IOException {
        try (var open = new SimulatedCluster(SHAPE, "0.0.0.0")) {
            for (String path : List.of("/api/nodes", "/api/actors", "/api/jobs", "/api/trace", "/status", "/metrics")) {
                assertThat(send(open, "GET " + path, "", OWN).status).as(path).isEqualTo(401);
                assertThat(send(open, "GET " + path, "", "Host: pod.example", TOKEN).status)
                        .isEqualTo(200);
            }
            for (String path : List.of("/healthz", "/readyz", "/", "/lib/preact/preact.module.js")) {
                assertThat(send(open, "GET " + path, "", "Host: pod.example").status)
                        .as(path)
                        .isEqualTo(200);
            }
        }
    }

    @Test
    void theReadTokenReadsMetricsAndGivesNoOrder() throws IOException {
        String reader = "Authorization: Bearer " + SimulatedCluster.READ_TOKEN;
        try (var open = new SimulatedCluster(SHAPE, "0.0.0.0")) {
            assertThat(send(open, "GET /metrics", "", OWN, reader).body)
                    .contains("sluice_can_prove{circuit=\"porep-32g\"} 1");
            assertThat(send(open, "GET /api/jobs", "", OWN, reader).status).isEqualTo(200);

            Answer order = send(open, "POST /api/controls/drain", "{\"target\": \"gpu0\"}", OWN, reader);
            assertThat(order.status).isEqualTo(401);
            assertThat(order.body).contains("only reads");
        }
    }

    @Test
    void healthFailsWithAFaultAndReadinessDoesNot() throws IOException {
        try (var own = new SimulatedCluster(SHAPE)) {
            assertThat(send(own, "GET /healthz", "", OWN).status).isEqualTo(200);
            own.faults = List.of("an actor keeps failing");

            assertThat(send(own, "GET /healthz", "", OWN).status).isEqualTo(503);
            assertThat(send(own, "GET /readyz", "", OWN).status).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @CsvSource({"coordinator, coordinator", "synth, synth0", "gpu1/gpu, gpu1", "GATEWAY1, gateway1"})
    void aNodeIsFoundByItsRoleOrItsWorker(String text, String node) throws IOException {
        assertThat(json("/api/nodes?q=" + text).get("nodes"))
                .singleElement()
                .matches(found -> found.get("name").asText().startsWith(node));
    }

    @Test
    void aTimelineSaysWhereItsDataBeginsAndIsBusyOverThatAlone() throws IOException {
        JsonNode devices = json("/api/devices?seconds=900");

        assertThat(devices.at("/nodes/0/lanes/0/known_since").asLong()).isEqualTo(1_000);
        assertThat(devices.at("/nodes/0/lanes/0/busy").asDouble()).isGreaterThan(0.3);
    }

    @Test
    void anOrderNamesTheWorkerThatDidNotAnswer() throws IOException {
        assertThat(send(cluster, "POST /api/controls/drain", "{\"target\": \"gpu0\"}", OWN, TOKEN).body)
                .contains("gpu0/gpu did not answer");
        for (String verb : List.of("preload", "evict")) {
            assertThat(send(cluster, "POST /api/controls/" + verb, "{\"circuit\": \"porep-32g\"}", OWN, TOKEN).body)
                    .contains("gpu0/gpu did not answer");
        }
    }

    @Test
    void statusHasTheKeysOfCuzks() throws IOException {
        JsonNode status = json("/status");

        assertThat(status.fieldNames())
                .toIterable()
                .containsExactly(
                        "uptime_secs",
                        "memory",
                        "synthesis",
                        "pipelines",
                        "gpu_workers",
                        "allocations",
                        "counters",
                        "buffers");
        assertThat(status.at("/counters/completed_by_kind/porep-c2").asInt())
                .isPositive()
                .isEqualTo(status.at("/counters/total_completed").asInt());
        assertThat(status.get("gpu_workers").findValuesAsText("state"))
                .containsExactly("proving", "proving", "proving");
        assertThat(status.get("pipelines").findValuesAsText("state"))
                .contains("done", "gpu", "synth_done")
                .isSubsetOf("pending", "synthesizing", "synth_done", "gpu", "done");
    }

    @Test
    void aLostNodeShowsInTheMetrics() throws IOException {
        try (var own = new SimulatedCluster(SHAPE)) {
            assertThat(send(own, "GET /metrics", "", OWN).body).contains("sluice_node_up{node=\"gpu1\"} 1");
            own.world.kill("gpu1");
            own.world.kill("gateway1");
            own.run(8);

            assertThat(send(own, "GET /metrics", "", OWN).body)
                    .contains(
                            "sluice_node_up{node=\"gpu1\"} 0",
                            "sluice_worker_in_service{role=\"gpu\",worker=\"gpu1/gpu\"} 0",
                            "sluice_worker_mode{mode=\"lost\",role=\"gpu\",worker=\"gpu1/gpu\"} 1")
                    .doesNotContain("mode=\"serving\",role=\"gpu\",worker=\"gpu1/gpu\"");
            assertThat(send(own, "GET /api/jobs", "", OWN).body).contains("\"silent_gateways\":[\"gateway1\"]");
        }
    }

    @Test
    void noTwoSlicesOfATraceTrackOverlap() throws IOException {
        Map<Integer, Long> ends = new HashMap<>();
        for (JsonNode event : json("/api/trace").get("traceEvents")) {
            if (event.get("ph").asText().equals("X")) {
                long start = event.get("ts").asLong();
                assertThat(start)
                        .isGreaterThanOrEqualTo(
                                ends.getOrDefault(event.get("tid").asInt(), 0L));
                ends.put(event.get("tid").asInt(), start + event.get("dur").asLong());
            }
        }
        assertThat(ends).hasSizeGreaterThan(SHAPE.gpus());
    }
}
