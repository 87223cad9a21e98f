package sluice.gateway.cuzk;

import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.cuzk.Calls.HEALTH;
import static sluice.gateway.cuzk.Calls.SUBMIT;
import static sluice.gateway.cuzk.Calls.assertRefused;
import static sluice.gateway.cuzk.Calls.prove;
import static sluice.gateway.cuzk.Calls.zeros;
import static sluice.gateway.cuzk.FrameClient.prefix;

import cuzk.v1.AwaitProofResponse.Status;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;
import sluice.gateway.intake.Intake;
import sluice.gateway.intake.Traffic;

/** Large and slow requests. Their payloads are zeros, so FAILED shows that one arrived whole and was parsed. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IntakeTest {
    private static final int MIB = 1 << 20;
    private static final Duration NEVER = Duration.ofDays(1);
    private static final SubmitProofRequest POST = zeros(ProofKind.WINDOW_POST_PARTITION, 2 * MIB);
    private static final SubmitProofRequest SEALING = zeros(ProofKind.POREP_SEAL_COMMIT, 2 * MIB);

    private IdleGateway gateway;
    private Intake intake;
    private GrpcServer server;
    private EngineClient client;
    private FrameClient other;

    private void start(Duration receiveTimeout) throws IOException {
        gateway = IdleGateway.open(GatewaySettings.temporary());
        var settings = new ListenerSettings(
                Calls.ANY_PORT, Optional.empty(), Optional.empty(), List.of(), 3 * MIB, receiveTimeout);
        intake = settings.newIntake(gateway.service());
        server = GrpcServer.start(settings, intake, gateway.service(), ProverPool.NONE, Forwarding.NONE, List.of());
        client = EngineClient.plain(server.endpoint());
        other = new FrameClient((Endpoint.Tcp) server.endpoint());
    }

    @AfterEach
    void stop() {
        other.close();
        client.close();
        server.close();
        gateway.close();
    }

    private Future<ProveResponse> send(SubmitProofRequest request) {
        return ProvingEngineGrpc.newFutureStub(client.channel()).prove(prove(request));
    }

    private static void assertArrives(Future<ProveResponse> call) throws Exception {
        assertThat(call.get().getResult().getStatus()).isEqualTo(Status.FAILED);
    }

    /** Claims to be a WindowPoSt of 128 MiB, and sends so much of it. */
    private FrameClient.Call stalledPost(int bytes) {
        return other.open(SUBMIT).send(prefix(false, 128 * MIB), Arrays.copyOf(POST.toByteArray(), bytes));
    }

    private double gauge(String lane, String name) {
        return gateway.service()
                .metrics()
                .registry()
                .get("sluice.intake." + name)
                .tag("lane", lane)
                .gauge()
                .value();
    }

    @Test
    void postPassesSealingThatWaitsOnTheSameConnection() throws Exception {
        start(NEVER);
        intake.holdSealing(true);
        List<Future<ProveResponse>> sealing = IntStream.range(0, 20)
                .mapToObj(number -> send(number == 1 ? zeros(ProofKind.SNAP_DEALS_UPDATE, 10) : SEALING))
                .toList();
        eventually(() -> gauge("sealing", "waiting") == 20);
        assertThat(intake.receiving(sluice.filecoin.ProofKind.POREP)).isFalse();

        assertArrives(send(POST));
        assertArrives(send(zeros(ProofKind.WINNING_POST, 200_000)));
        assertThat(Calls.engine(client)
                        .withCompression("gzip")
                        .submitProof(POST)
                        .getJobId())
                .isNotEmpty();
        assertThat(sealing).noneMatch(Future::isDone);
        assertThat(gauge("sealing", "bytes")).isZero();

        sealing.getFirst().cancel(true);
        eventually(() -> gauge("sealing", "waiting") == 19);
        intake.holdSealing(false);
        for (Future<ProveResponse> call : sealing.subList(1, 20)) {
            assertArrives(call);
        }
        eventually(() -> gauge("sealing", "bytes") + gauge("post", "bytes") == 0);
    }

    @Test
    void stalledCallsThatHaveSentLittleHoldNothingHoweverManyThereAre() throws Exception {
        start(NEVER);
        var first = stalledPost(1100);
        for (int i = 0; i < Traffic.POST.maxCalls(); i++) {
            stalledPost(1100);
            other.open(HEALTH).send(prefix(false, 4000), new byte[1100]);
            other.open(SUBMIT);
        }
        assertThat(first.status().join()).startsWith("DEADLINE_EXCEEDED").contains("its place");
        assertThat(gauge("post", "bytes")).isZero();

        assertArrives(send(POST));
    }

    @Test
    void stalledCallsThatFillTheLaneAreDroppedForARealPost() throws Exception {
        start(NEVER);
        List<FrameClient.Call> stalled =
                IntStream.range(0, 4).mapToObj(_ -> stalledPost(2 * MIB)).toList();
        eventually(() -> gauge("post", "bytes") > 3 * MIB);

        assertArrives(send(POST));

        eventually(
                () -> stalled.stream().anyMatch(call -> call.status().getNow("").contains("stalled")));
        other.close();
        eventually(() -> gauge("post", "bytes") == 0);
    }

    @Test
    void aCallThatStopsAnywhereIsEndedInTime() throws Exception {
        start(Duration.ofSeconds(1));
        for (FrameClient.Call call : List.of(
                other.open(SUBMIT),
                other.open(HEALTH).send(new byte[2]),
                other.open(HEALTH).send(prefix(false, 0)),
                stalledPost(MIB))) {
            assertThat(call.status().join()).isEqualTo("DEADLINE_EXCEEDED: the request took over 1 s to arrive");
            var _ = call.stream().closeFuture().sync();
        }
        eventually(() -> gauge("post", "bytes") == 0);
    }

    @Test
    void connectionsThatMakeNoCallCrowdOutOnlyEachOther() throws Exception {
        start(NEVER);
        assertThat(other.submit("first", SEALING).join()).isEqualTo("OK");
        var address = (Endpoint.Tcp) server.endpoint();
        List<Socket> idle = new ArrayList<>();
        try {
            for (int i = 0; i <= Connections.MAX_STRANGERS; i++) {
                idle.add(new Socket(address.host(), address.port()));
                // HTTP/2's preface and empty settings, and then a third of a frame's header.
                idle.getLast()
                        .getOutputStream()
                        .write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0\0\0\1".getBytes(US_ASCII));
                assertThat(idle.getLast().getInputStream().read()).isNotNegative();
            }
            idle.getFirst().setSoTimeout(50_000); // Sooner than the keep-alive would close it.
            idle.getFirst().getInputStream().readAllBytes();

            assertThat(other.submit("second", SEALING).join()).isEqualTo("OK");
            assertArrives(send(POST));
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void aCompressedRequestIsTheSameJob() throws IOException {
        start(NEVER);
        SubmitProofRequest request = Calls.fixture("wdpost-1", "wpost-2k");

        assertThat(Calls.engine(client)
                        .withCompression("gzip")
                        .submitProof(request)
                        .getJobId())
                .isEqualTo(Calls.engine(client).submitProof(request).getJobId());
    }

    @Test
    void theLimitIs256MiB() throws IOException {
        start(NEVER);
        var largest = zeros(ProofKind.POREP_SEAL_COMMIT, 256 * MIB - 9);
        assertThat(largest.getSerializedSize()).isEqualTo(256 * MIB);

        assertThat(Calls.engine(client).submitProof(largest).getJobId()).isNotEmpty();
        assertRefused(
                RESOURCE_EXHAUSTED,
                "exceeds maximum size",
                () -> Calls.engine(client).prove(prove(largest)));
    }
}
