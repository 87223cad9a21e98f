package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.app.client.Proofs.assertProves;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Signals;
import sluice.app.client.RequestFlags;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;

/** A plain {@code sluice serve}, with its prover in a process of its own as a card's would be. The tests share it. */
@Timeout(900)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SupervisionTest {
    private static NodeProcess node;
    private static EngineClient client;
    private static int lives = 1;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        node = new NodeProcess(
                folder,
                List.of(),
                "--http=127.0.0.1:0",
                "--set=cluster.cpu-processes=1",
                "--set=gpu.per-device=[{device = 3}]",
                "--set=gpu.circuits=[wpost-2k, wpost-32g]");
        node.start();
        node.awaitReady();
        client = node.connect();
    }

    @AfterAll
    static void stop() {
        node.close();
        client.close();
    }

    @Test
    @Order(0)
    void theReadyLineCountsWhatOnlyTheChildCanProve() throws Exception {
        assertThat(node.awaitLog("Daemon: ready.*", 1).group()).containsPattern("ready to prove [^.]*wpost-2k");
    }

    @Test
    @Order(1)
    void anotherUserCanNeitherConnectNorFindTheKey() throws Exception {
        for (String name : List.of("local", "local/cpu0")) {
            int port = Integer.parseInt(
                    node.awaitLog(" " + name + " is up at 127.0.0.1:(\\d+)", 1).group(1));

            assertThatThrownBy(() -> readWithoutCertificate(port))
                    .isInstanceOf(IOException.class)
                    .isNotInstanceOf(SocketTimeoutException.class);
        }
        for (String file : List.of("cmdline", "environ")) {
            assertThat(Files.readString(Path.of("/proc/" + child(), file), StandardCharsets.ISO_8859_1))
                    .doesNotContain("PRIVATE KEY");
        }
    }

    /** Two deaths would fail the job. */
    @Tag("slow")
    @Test
    @Order(2)
    void twoOrderedRestartsInMidProofAreNoDeaths() throws Exception {
        ProofRequest request = RequestFlags.window(0, 2);
        Trigger.HOLD_PROOF.set(node.folder);
        Future<ProveResponse> call = prove(request);

        for (int restart = 0; restart < 2; restart++) {
            node.await("a proof to start", () -> Trigger.HOLDING.isSet(node.folder) || call.isDone());
            long old = child();
            assertThat(api("controls/restart", "{\"target\": \"local/cpu0\"}")
                            .at("/results/0/changed")
                            .asBoolean())
                    .isTrue();
            node.await("it to show", () -> card().get("state").asText().equals("restarting"));
            lives++;
            assertThat(child()).isNotEqualTo(old);
            Trigger.HOLDING.clear(node.folder);
            node.await("it to be up again", () -> card().get("state").asText().equals("up"));
        }
        node.release();

        assertProves(call.get().getResult(), request);
        assertThat(card().get("restarts").asInt()).isZero();
        assertThat(node.log()).doesNotContain(" ERROR ", "local/cpu0 is down");
    }

    @Test
    @Order(3)
    void aDeviceProcessKilledInMidProofCostsOnlyTime() throws Exception {
        provesAcross(() -> Signals.send("KILL", child()), 137);
    }

    @Tag("slow")
    @Test
    @Order(4)
    void aStickyErrorCostsOnlyTime() throws Exception {
        provesAcross(() -> Trigger.DEVICE_FAULT.set(node.folder), 70);

        assertThat(node.log()).contains("status 70: local/cpu0/device: an illegal address");
    }

    @Test
    @Order(5)
    void aDrainedNodeKeepsItsCallsUntilItIsResumed() throws Exception {
        assertThat(node.cluster("cordon", "local/cpu0/device").succeeds().out()).contains("device: cordoned");
        assertThat(node.cluster("drain", "local").succeeds().out()).contains("local: drained");
        node.cluster("drain", "nobody").fails("no worker of 'nobody' answers");
        ProofRequest request = RequestFlags.window(0, 1);
        Future<ProveResponse> call = prove(request);
        node.await("the job", () -> node.status().at("/gateways/0/pending").asInt() == 1);

        assertThat(node.cluster("status").succeeds().out()).containsPattern("local/cpu0/device +gpu +drained");
        node.cluster("resume", "local").succeeds();

        assertProves(call.get().getResult(), request);
    }

    @Test
    @Order(6)
    void aDeviceProcessEndsWithItsParent() throws Exception {
        Path state = Path.of("/proc/" + child(), "cmdline");

        node.close();

        // An ended process that nobody has reaped has an empty command line.
        while (state.toFile().exists() && !commandLine(state).isEmpty()) {
            Thread.sleep(100);
        }
    }

    @Test
    void saysThatAnEntryForAnAbsentCardHasNoEffect() throws IOException {
        assertThat(node.log()).contains("gpu.per-device names device 3, which is not in use");
    }

    @Test
    void saysWhichOfItsCircuitsHaveNoParameters() throws IOException {
        assertThat(node.log())
                .contains("gpu.circuits names wpost-32g, whose parameters are missing")
                .doesNotContain("gpu.circuits names wpost-2k");
    }

    private interface Blow {
        void strike() throws Exception;
    }

    private static void provesAcross(Blow blow, int exitStatus) throws Exception {
        long victim = child();
        ProofRequest request = RequestFlags.window(lives, 2);
        Trigger.HOLD_PROOF.set(node.folder);
        Future<ProveResponse> call = prove(request);
        node.await("a proof to start", () -> Trigger.HOLDING.isSet(node.folder));

        blow.strike();
        node.awaitLog("\\(pid " + victim + "\\) ended with status " + exitStatus, 1);
        node.release();
        lives++;

        assertProves(call.get().getResult(), request);
        node.awaitIdle(2);
        assertThat(child()).isNotEqualTo(victim);
    }

    private static Future<ProveResponse> prove(ProofRequest request) {
        return ProvingEngineGrpc.newFutureStub(client.channel()).prove(RequestFlags.prove("", request));
    }

    private static JsonNode card() throws Exception {
        return api("nodes?q=local/cpu0", "").at("/nodes/0");
    }

    /** With a body it is a POST. */
    private static JsonNode api(String route, String body) throws Exception {
        var request = HttpRequest.newBuilder(
                        URI.create(node.awaitLog("dashboard at (\\S+)", 1).group(1))
                                .resolve("/api/" + route))
                .header(
                        "Authorization",
                        "Bearer "
                                + Files.readString(node.folder.resolve("data/http-token"))
                                        .strip())
                .method(body.isEmpty() ? "GET" : "POST", BodyPublishers.ofString(body));
        try (var http = HttpClient.newHttpClient()) {
            return new ObjectMapper()
                    .readTree(
                            http.send(request.build(), BodyHandlers.ofString()).body());
        }
    }

    private static long child() throws Exception {
        return Long.parseLong(
                node.awaitLog("started local/cpu0 as pid (\\d+)", lives).group(1));
    }

    private static String commandLine(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException _) {
            return "";
        }
    }

    /** A node that took the connection would wait for a message, and the read would time out. */
    private static void readWithoutCertificate(int port) throws Exception {
        var tls = SSLContext.getInstance("TLSv1.3");
        tls.init(null, new TrustManager[] {new Credulous()}, null);
        try (var socket = tls.getSocketFactory().createSocket("127.0.0.1", port)) {
            socket.setSoTimeout(120_000);
            if (socket.getInputStream().read() < 0) {
                throw new IOException("closed");
            }
        }
    }

    private static final class Credulous implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
