package sluice.gateway.cuzk;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.cuzk.Calls.assertRefused;
import static sluice.gateway.cuzk.Calls.fixture;
import static sluice.gateway.cuzk.Calls.prove;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.AwaitProofResponse.Status;
import cuzk.v1.CancelProofRequest;
import cuzk.v1.GetMetricsRequest;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.PreloadSrsRequest;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.ProvingEngineGrpc.ProvingEngineBlockingStub;
import cuzk.v1.QueueStatus;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;
import sluice.gateway.jobs.JobView;

/** The calls over real gRPC, on a node whose provers are not up yet. */
@Timeout(120)
class ProvingEngineTest {
    private static final SubmitProofRequest WINDOW = fixture("wdpost-1000-0-[1 2 3 4 5 6 7 8]", "wpost-2k");

    private IdleGateway gateway;
    private GrpcServer server;
    private EngineClient client;
    private ProvingEngineBlockingStub engine;

    @BeforeEach
    void start() throws IOException {
        gateway = IdleGateway.open(
                new GatewaySettings(Optional.empty(), 1L << 30, 0, Duration.ofHours(1), Duration.ofSeconds(1), 1));
        server = GrpcServer.start(ListenerSettings.plain(Calls.ANY_PORT), gateway.service());
        client = EngineClient.plain(server.endpoint());
        engine = Calls.engine(client);
    }

    @AfterEach
    void stop() {
        client.close();
        server.close();
        gateway.close();
    }

    private AwaitProofResponse await(String job, long timeoutMs) {
        return engine.awaitProof(AwaitProofRequest.newBuilder()
                .setJobId(job)
                .setTimeoutMs(timeoutMs)
                .build());
    }

    private boolean cancel(String job) {
        return engine.cancelProof(CancelProofRequest.newBuilder().setJobId(job).build())
                .getWasRunning();
    }

    @Test
    void aJobIsHeldAwaitedWithATimeoutAndCancelled() {
        String job = engine.submitProof(WINDOW).getJobId();

        assertThat(await(job, 50).getStatus()).isEqualTo(Status.TIMEOUT);
        assertRefused(
                DEADLINE_EXCEEDED,
                "",
                () -> engine.withDeadlineAfter(Duration.ofMillis(50))
                        .awaitProof(AwaitProofRequest.newBuilder().setJobId(job).build()));
        assertThat(engine.getStatus(GetStatusRequest.getDefaultInstance()).getQueuesList())
                .containsExactly(QueueStatus.newBuilder()
                        .setProofKind("window-post")
                        .setPending(1)
                        .build());

        assertThat(cancel(job)).isFalse();
        assertThat(await(job, 0).getStatus()).isEqualTo(Status.CANCELLED);
        assertThat(cancel("no such job")).isFalse();
        assertRefused(NOT_FOUND, "no job", () -> await("no such job", 0));
    }

    @Test
    void aProveWhoseCallerHasGoneIsStoppedInTheEnd() throws InterruptedException {
        var call = ProvingEngineGrpc.newFutureStub(client.channel()).prove(prove(WINDOW));
        eventually(() -> !gateway.jobs().isEmpty());
        call.cancel(true);

        String job = gateway.jobs().getFirst().info().id();
        assertThat(await(job, 0).getErrorMessage()).contains("caller left");
    }

    @Test
    void onlyARequestThatNamesNoJobIsAGrpcError() {
        assertRefused(INVALID_ARGUMENT, "submit", () -> engine.prove(ProveRequest.getDefaultInstance()));
        assertRefused(
                INVALID_ARGUMENT,
                "proof_kind is 9",
                () -> engine.submitProof(WINDOW.toBuilder().setProofKindValue(9).build()));
        assertRefused(
                INVALID_ARGUMENT,
                "request_id",
                () -> engine.submitProof(
                        WINDOW.toBuilder().setRequestId("x".repeat(513)).build()));
        assertRefused(
                INVALID_ARGUMENT,
                "unknown circuit",
                () -> engine.preloadSRS(
                        PreloadSrsRequest.newBuilder().setCircuitId("porep-33g").build()));
    }

    @Test
    void aBadPayloadFailsInBandAndIsCountedUnderCuzksNames() {
        var foreign = SubmitProofRequest.newBuilder()
                .setProofKind(ProofKind.POREP_SEAL_COMMIT)
                .setVanillaProof(ByteString.copyFromUtf8("{}"));
        var shortRandomness = WINDOW.toBuilder().setRandomness(ByteString.copyFromUtf8("short"));

        for (var bad : new SubmitProofRequest.Builder[] {foreign, shortRandomness}) {
            AwaitProofResponse result = engine.prove(prove(bad.build())).getResult();
            assertThat(result.getStatus()).isEqualTo(Status.FAILED);
            assertThat(result.getJobId()).isNotEmpty();
            assertThat(result.getErrorMessage()).hasLineCount(1).doesNotContain("internal error");
        }

        assertThat(engine.getMetrics(GetMetricsRequest.getDefaultInstance()).getPrometheusText())
                .contains(
                        "cuzk_proofs_failed_total 2",
                        "cuzk_proofs_failed{proof_kind=\"porep_c2\"} 1",
                        "cuzk_proofs_failed{proof_kind=\"window_post\"} 1",
                        "cuzk_proofs_completed_total 0",
                        "cuzk_uptime_seconds ",
                        "cuzk_queue_depth 0",
                        "cuzk_running_jobs 0",
                        "cuzk_gpu_workers 0");
    }

    @Test
    void snarkMarketJobsAreKnownByTheirIds() {
        SubmitProofRequest own = fixture("snap-1000-1", "snap-2k");
        String customers = engine.submitProof(
                        own.toBuilder().setRequestId("ps-snap-1000-1-7").build())
                .getJobId();

        assertThat(gateway.service().job(customers).orElseThrow().info().market())
                .isTrue();
        assertThat(engine.submitProof(own).getQueuePosition()).isZero();
    }

    @Test
    void aWindowPostThatFailsAgainIsHeldButAnsweredWithinItsDeadline() throws Exception {
        byte[] sector = WINDOW.getVanillaProofs(0).toByteArray();
        sector[sector.length - 40] ^= 1;
        ProveRequest damaged = prove(WINDOW.toBuilder()
                .setVanillaProofs(0, ByteString.copyFrom(sector))
                .build());
        AwaitProofResponse first = engine.prove(damaged).getResult();
        assertThat(first.getStatus()).isEqualTo(Status.FAILED);

        // Without the deadline it would be held for minutes.
        var second = ProvingEngineGrpc.newFutureStub(client.channel())
                .withDeadlineAfter(Duration.ofSeconds(15))
                .prove(damaged);
        eventually(() ->
                gateway.jobs().stream().filter(job -> job.result().isPresent()).count() == 2);
        String repaired = engine.submitProof(WINDOW).getJobId();
        eventually(() -> gateway.service().job(repaired).orElseThrow().state() == JobView.State.QUEUED);
        assertThat(second).isNotDone();

        assertThat(second.get().getResult().getErrorMessage()).startsWith(first.getErrorMessage());
    }

    @Test
    void shutdownAnswersTheCallsThatHaveBegunAndTakesNoMore() throws Exception {
        var call = ProvingEngineGrpc.newFutureStub(client.channel()).prove(prove(WINDOW));
        eventually(() -> !gateway.jobs().isEmpty());
        String job = gateway.jobs().getFirst().info().id();
        eventually(() -> gateway.service().job(job).orElseThrow().state() == JobView.State.QUEUED);

        server.shutdown();
        assertThat(server.awaitCalls(Duration.ofMillis(200))).isFalse();
        try (EngineClient late = EngineClient.plain(server.endpoint())) {
            assertRefused(UNAVAILABLE, "", () -> Calls.engine(late).submitProof(WINDOW));
        }

        gateway.service().cancel(job).join();
        assertThat(call.get().getResult().getStatus()).isEqualTo(Status.CANCELLED);
        assertThat(server.awaitCalls(Duration.ofMinutes(1))).isTrue();
    }
}
