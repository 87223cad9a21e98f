package sluice.gateway.lotus;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.lotus.LotusTask.C2;
import static sluice.gateway.lotus.StandInMiner.JSON;

import com.google.common.net.HostAndPort;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.gateway.intake.Refusals;
import sluice.gateway.lotus.miner.MinerApi;

/** Who may call, and what comes of a call that is badly formed or slow. */
@Timeout(180)
class WorkerPortTest {
    private static final String VERSION = "{\"id\":1,\"method\":\"Filecoin.Version\",\"params\":[]}";

    @TempDir
    Path folder;

    private StandInMiner miner;
    private StandInMiner other;
    private WorkerRig rig;
    private URI url;

    @BeforeEach
    void prepare() throws IOException {
        miner = new StandInMiner();
        other = new StandInMiner();
        rig = new WorkerRig(folder, Set.of(LotusTask.values()), Duration.ofMinutes(1), miner, other);
        url = new WorkerUrls(rig.settings, miner.api().address()).url("sealing");
    }

    @AfterEach
    void stop() {
        rig.close();
        miner.close();
        other.close();
    }

    @Test
    void onlyItsOwnMinersAdminIsServedAndNoTokenIsLogged() throws Exception {
        try (var log = new Refusals()) {
            rig.start();
            eventually(() -> miner.registrations.size() == 3 && other.registrations.size() == 3);
            assertThat(miner.tokensAskedAbout).containsOnly(miner.workerToken);

            for (String token : List.of("guess", miner.readToken, other.workerToken)) {
                assertThat(miner.post(url, token, VERSION).statusCode()).isEqualTo(401);
            }
            assertThat(miner.post(url.resolve("/rpc/v0"), miner.workerToken, VERSION)
                            .statusCode())
                    .isEqualTo(404);
            assertThat(miner.post(url, miner.workerToken, VERSION).body()).contains("67328");
            assertThat(log.lines()).hasSize(4).noneMatch(line -> line.contains("minted"));
        }
    }

    @Test
    void aStrangerIsRefusedBeforeItHasSentItsBody() throws Exception {
        rig.start();
        try (Socket caller = begin("guess", 50_000_000, "")) {
            assertThat(statusLine(caller)).contains("401");
        }
    }

    @Test
    void theGatewaysNetworksApply() throws Exception {
        rig.networks = List.of("10.0.0.0/8");
        rig.start();
        assertThat(miner.post(url, miner.workerToken, VERSION).statusCode()).isEqualTo(403);
    }

    @Test
    void badInputGetsAClearError() throws Exception {
        rig.start();
        String sector = "{\"ID\":{\"Miner\":1000,\"Number\":1},\"ProofType\":5}";
        Map<String, String> errors = Map.ofEntries(
                Map.entry("", "one JSON object"),
                Map.entry("[" + VERSION + "]", "one JSON object"),
                Map.entry(VERSION.substring(0, 44), "bad JSON"),
                Map.entry(VERSION + "{}", "something follows"),
                Map.entry("{\"id\":1}", "names no method"),
                Map.entry(call("SealPreCommit1", ""), "no method 'SealPreCommit1'"),
                Map.entry(call("GenerateWindowPoSt", ""), "no method 'GenerateWindowPoSt'"),
                Map.entry(call("SealCommit2", sector), "takes 2 parameters, not 1"),
                Map.entry(call("SealCommit2", "{},\"\""), "parameter 1 of SealCommit2"),
                Map.entry(call("SealCommit2", sector + ",null"), "parameter 2 of SealCommit2 must be a string"),
                Map.entry(call("SealCommit2", "[],".repeat(200_000) + "1"), "bad JSON"),
                Map.entry(call("Session", '"' + "x".repeat(5000) + '"'), "takes 4096 bytes at most"),
                Map.entry(call("ProveReplicaUpdate2", '"' + "x".repeat(32 << 20) + '"'), "33554432 bytes at most"));
        for (Map.Entry<String, String> bad : errors.entrySet()) {
            HttpResponse<String> reply = miner.post(url, miner.workerToken, bad.getKey());
            assertThat(reply.statusCode()).as(bad.getValue()).isEqualTo(400);
            assertThat(JSON.readTree(reply.body()).at("/error/message").asText())
                    .contains(bad.getValue());
        }
        assertThat(rig.gateway.jobs()).isEmpty();
    }

    @Test
    void aCallerThatStallsHoldsLittleAndDelaysNoHeartbeat() throws Exception {
        rig.start();
        String head = "{\"id\":1,\"method\":\"Filecoin.SealCommit2\",\"params\":[{},\"" + "A".repeat(20_000);
        var held = rig.gateway.service().metrics().registry().get("sluice.intake.bytes");
        try (Socket _ = begin(miner.workerToken, 200_000_000, head)) {
            eventually(() -> held.tag("lane", "sealing").gauge().value() > 20_000);
            rig.intake.holdSealing(true);
            assertThat(miner.call(C2, "Version").has("result")).isTrue();
            assertThat(held.gauge().value()).isLessThan(50_000);
        }
        eventually(() -> held.gauge().value() == 0);
    }

    @Test
    void aCallerThatNeverEndsItsHeadersIsDropped() throws Exception {
        rig.receiveTimeout = Duration.ofSeconds(1);
        rig.start();
        try (var caller = new Socket(url.getHost(), url.getPort())) {
            caller.getOutputStream().write("POST / HTTP/1.1\r\nHost:".getBytes(US_ASCII));
            assertThat(statusLine(caller)).isNull();
        }
    }

    @Test
    void theWayBackIsTestedWithOrWithoutAGatewayAndRegistersNothing() throws Exception {
        rig.start();
        try (var api = new MinerApi(miner.api())) {
            eventually(() -> miner.registrations.size() == 3);
            assertThat(WayBack.check(rig.settings, api, rig.intake)).isEqualTo(url.getAuthority());
            rig.close();
            assertThat(WayBack.check(rig.settings, api, rig.intake)).isEqualTo(url.getAuthority());

            var elsewhere = Optional.of(HostAndPort.fromParts("127.0.0.1", WorkerRig.freePort()));
            var astray = new LotusSettings(rig.settings.listen(), elsewhere, List.of(), 1, 1, Duration.ZERO);
            assertThatThrownBy(() -> WayBack.check(astray, api, rig.intake)).hasMessageContaining("WorkerConnect");
            assertThat(miner.registrations).hasSize(3);
        }
    }

    @Test
    void aMinerOfAnotherApiIsNotJoinedAndDoesNotHoldUpTheRest() throws Exception {
        miner.apiVersion = 0x020300;
        rig.start();
        eventually(() -> other.registrations.size() == 3);
        assertThat(miner.registrations).isEmpty();
        try (var api = new MinerApi(miner.api())) {
            assertThatThrownBy(api::version).hasMessageContaining("speaks API 2.3");
        }
    }

    private static String call(String method, String params) {
        return "{\"id\":1,\"method\":\"Filecoin." + method + "\",\"params\":[" + params + "]}";
    }

    private Socket begin(String token, int length, String body) throws IOException {
        var socket = new Socket(url.getHost(), url.getPort());
        String request = "POST %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(url.getPath(), token, length, body);
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return socket;
    }

    private static String statusLine(Socket caller) throws IOException {
        return new BufferedReader(new InputStreamReader(caller.getInputStream(), US_ASCII)).readLine();
    }
}
