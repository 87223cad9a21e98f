package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.app.client.Proofs.assertProves;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.client.Requests;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;

@Timeout(600)
class DrainTimeoutTest {
    @Test
    void aProofThatOutlastsTheDrainCostsItsCallerOneTry(@TempDir Path folder) throws Exception {
        ProofRequest request = Requests.window(1, 1);
        ProveRequest call = Requests.prove("wdpost-1", request);
        try (var node = new NodeProcess(folder, List.of(), "--set=jobs.drain-timeout=1s")) {
            Trigger.HOLD_PROOF.set(folder);
            node.start();
            node.awaitReady();
            String job;
            try (EngineClient curio = node.connect()) {
                Future<ProveResponse> held =
                        ProvingEngineGrpc.newFutureStub(curio.channel()).prove(call);
                node.await("the proof to start", () -> Trigger.HOLDING.isSet(folder));
                job = ProvingEngineGrpc.newBlockingStub(curio.channel())
                        .submitProof(call.getSubmit())
                        .getJobId();

                assertThat(node.stop()).isZero();

                assertThatThrownBy(held::get).hasMessageContaining("UNAVAILABLE: the gateway is stopping");
                assertThat(node.log()).contains("with 1 jobs left for the next start");
            }

            node.release();
            node.start();
            node.awaitReady();
            try (EngineClient curio = node.connect()) {
                AwaitProofResponse retry = ProvingEngineGrpc.newBlockingStub(curio.channel())
                        .prove(call)
                        .getResult();

                assertThat(retry.getJobId()).isEqualTo(job);
                assertProves(retry, request);
            }
        }
    }
}
