package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.pekko.actor.typed.ActorSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.AttemptSettings;
import sluice.actors.NodeRuntime;
import sluice.actors.model.Timing;
import sluice.app.Cli;
import sluice.app.client.Proofs;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.circuit.ShapeCache;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.GatewaySettings;
import sluice.gateway.ProvingService;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.cuzk.GrpcServer;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.jobs.JobInfo;
import sluice.gpu.GpuSettings;
import sluice.gpu.GpuWorker;
import sluice.groth16.prover.CpuBackend;
import sluice.params.ParameterStore;
import sluice.synth.FilecoinSynthesizer;
import sluice.synth.SynthSettings;
import sluice.synth.SynthesisWorker;

/** A node that is downed loses its actor system and nothing else. */
@Timeout(600)
class ActorRestartTest {
    private static final int PARTITIONS = 8;

    @Tag("slow")
    @Test
    void aCallOutlivesTheActorSystemThatBeganItsJob(@TempDir Path shapes) throws Exception {
        Path params = Cli.parameters("wpost-2k");
        CircuitId circuit = CircuitId.parse("wpost-2k");
        ProofRequest request = Fixtures.create(RegisteredProof.usual(circuit), 1, PARTITIONS * circuit.sectors());
        var circuits = new FolderCircuits(new ParameterStore(params, true), new ShapeCache(shapes));

        try (var backend = new CpuBackend();
                var runtime = new NodeRuntime("node", Timing.DEFAULT);
                var service = ProvingService.open(
                        GatewaySettings.temporary(),
                        runtime,
                        AttemptSettings.DEFAULT,
                        new ParameterStore(params, true));
                var server = GrpcServer.start(ListenerSettings.plain(Endpoint.parse("127.0.0.1:0")), service);
                var client = EngineClient.plain(server.endpoint())) {
            var _ = new GpuWorker(
                    runtime,
                    "cpu",
                    backend,
                    circuits,
                    GpuSettings.defaults().withCircuits(Set.of("wpost-2k")),
                    _ -> {});
            var _ = new SynthesisWorker(
                    runtime,
                    SynthSettings.ofThreads(Runtime.getRuntime().availableProcessors()),
                    new FilecoinSynthesizer(JobInfo::workOf));
            Future<ProveResponse> call = ProvingEngineGrpc.newFutureStub(client.channel())
                    .prove(ProveRequest.newBuilder()
                            .setSubmit(EngineClient.message(request))
                            .build());

            ActorSystem<Void> first = ActorSystem.create(runtime.standalone(), "sluice");
            while (service.unfinishedJobs().stream()
                            .allMatch(job -> job.proofs().isEmpty())
                    && !call.isDone()) {
                Thread.sleep(20);
            }
            stop(first);
            assertThat(call).isNotDone();

            ActorSystem<Void> second = ActorSystem.create(runtime.standalone(), "sluice");
            try {
                Proofs.assertProves(call.get().getResult(), request);
            } finally {
                stop(second);
            }
        }
    }

    private static void stop(ActorSystem<?> system) {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
    }
}
