package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.app.client.Proofs.assertProves;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetMetricsRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.client.RequestFlags;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;

/** Real signals to real nodes. Where the drain may take a day, a stop that waits for the wrong thing never ends. */
@Timeout(600)
class StoppingTest {
    private static final String DISMISSED = "UNAVAILABLE: the gateway is stopping";
    private static final ProofRequest WINDOW = RequestFlags.window(1, 1);

    @TempDir
    Path folder;

    private static Future<ProveResponse> send(EngineClient curio, ProofRequest request) {
        return ProvingEngineGrpc.newFutureStub(curio.channel()).prove(RequestFlags.prove("call", request));
    }

    private static String submit(EngineClient curio, ProofRequest request) {
        return curio.call(engine -> engine.submitProof(RequestFlags.submit("call", request)))
                .getJobId();
    }

    private Future<ProveResponse> catchInMidProof(NodeProcess node, EngineClient curio) throws Exception {
        node.release();
        Trigger.HOLD_PROOF.set(folder);
        node.start();
        node.awaitReady();
        Future<ProveResponse> call = send(curio, WINDOW);
        node.await("the proof to start", () -> Trigger.HOLDING.isSet(folder));
        return call;
    }

    @Tag("slow")
    @Test
    void aStoppingGatewayProvesPostAndHoldsNewSealingUntilItExits() throws Exception {
        ProofRequest late = RequestFlags.window(2, 1);
        try (var node = new NodeProcess(folder, List.of(), "--set=jobs.drain-timeout=1d");
                EngineClient curio = node.connect();
                EngineClient newcomer = node.connect()) {
            Future<ProveResponse> early = catchInMidProof(node, curio);

            node.signal("TERM");
            node.awaitLog("asked to stop", 1);
            Future<ProveResponse> post = send(newcomer, late);
            submit(newcomer, late);
            Future<ProveResponse> sealing = send(newcomer, Fixtures.create(CircuitId.parse("snap-2k"), 1));
            node.await(
                    "sealing to be held",
                    () -> newcomer.call(engine -> engine.getMetrics(GetMetricsRequest.getDefaultInstance()))
                            .getPrometheusText()
                            .contains("sluice_intake_waiting{lane=\"sealing\"} 1"));
            node.release();

            assertProves(early.get().getResult(), WINDOW);
            assertProves(post.get().getResult(), late);
            assertThatThrownBy(sealing::get).hasMessageContaining(DISMISSED);
            assertThat(node.stop()).isZero();
            assertThat(node.log()).contains("with 0 jobs left");
        }
    }

    @Tag("slow")
    @Test
    void aStopWaitsNeitherForAJobThatCannotProgressNorPastASecondSignal() throws Exception {
        try (var node = new NodeProcess(folder, List.of(), "--set=jobs.drain-timeout=1d");
                EngineClient curio = node.connect()) {
            Future<ProveResponse> call = catchInMidProof(node, curio);
            node.signal("TERM");
            node.awaitLog("asked to stop", 1);
            submit(curio, RequestFlags.window(2, 1));
            Thread.sleep(StopSignals.ECHO); // Or it would count as the first, delivered twice.
            assertThat(node.stop()).isZero();
            assertThat(node.log()).contains("with 2 jobs left");
            assertThatThrownBy(call::get).hasMessageContaining(DISMISSED);

            node.release();
            node.start();
            node.awaitReady();
            node.cluster("drain", "local").succeeds();
            try (EngineClient later = node.connect()) {
                submit(later, RequestFlags.window(3, 1));
            }
            assertThat(node.stop()).isZero();
            node.awaitLog("with [1-3] jobs left", 2);
        }
    }

    @Tag("slow")
    @Test
    void twoStopsInMidProofCostItsCallerTwoTriesAndTheJobNothing() throws Exception {
        try (var node = new NodeProcess(folder, List.of(), "--set=jobs.drain-timeout=1s")) {
            String job = "";
            for (int stops = 1; stops <= 2; stops++) {
                try (EngineClient curio = node.connect()) {
                    Future<ProveResponse> call = catchInMidProof(node, curio);
                    job = stops == 1 ? submit(curio, WINDOW) : job;

                    assertThat(node.stop()).isZero();

                    assertThatThrownBy(call::get).hasMessageContaining(DISMISSED);
                    node.awaitLog("with 1 jobs left for the next start", stops);
                }
            }

            node.release();
            node.start();
            node.awaitReady();
            try (EngineClient curio = node.connect()) {
                AwaitProofResponse retry = send(curio, WINDOW).get().getResult();

                assertThat(retry.getJobId()).isEqualTo(job);
                assertProves(retry, WINDOW);
            }
        }
    }
}
