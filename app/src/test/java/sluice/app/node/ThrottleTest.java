package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.pekko.actor.typed.ActorSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.AttemptSettings;
import sluice.actors.NodeRuntime;
import sluice.actors.model.Timing;
import sluice.app.Cli;
import sluice.app.config.HttpOptions;
import sluice.app.dashboard.NodeStatus;
import sluice.cluster.NodeAddress;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.circuit.ShapeCache;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.GatewaySettings;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.Submission;
import sluice.gpu.GpuSettings;
import sluice.gpu.GpuWorker;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.LoadedCircuit;
import sluice.params.ParameterStore;
import sluice.synth.FilecoinSynthesizer;
import sluice.synth.SynthSettings;
import sluice.synth.SynthesisWorker;
import sluice.synth.Synthesizer;

/** Real workers and real proofs, with one stage and then the other held back. The dashboard must name each in turn. */
@Tag("slow")
@Timeout(900)
class ThrottleTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");

    /** The method that is held. No fixed delay would do, since on a busy machine a real proof can take any time. */
    private volatile String throttled = "synthesize";

    @Test
    void theSentenceFollowsTheThrottle(@TempDir Path folder) throws IOException {
        Path params = Cli.parameters(WINDOW.toString());
        var circuits = new FolderCircuits(new ParameterStore(params, true), new ShapeCache(folder));
        GatewaySettings jobs = GatewaySettings.temporary();
        try (var backend = new CpuBackend();
                var runtime = new NodeRuntime("node", Timing.DEFAULT);
                var service =
                        ProvingService.open(jobs, runtime, AttemptSettings.DEFAULT, new ParameterStore(params, true));
                var observer = new NodeStatus("node", runtime)) {
            GpuSettings device = GpuSettings.defaults().withCircuits(Set.of(WINDOW.toString()));
            var _ = new GpuWorker(runtime, "cpu", slowed(Backend.class, backend), circuits, device, _ -> {});
            var _ = new SynthesisWorker(
                    runtime,
                    SynthSettings.ofThreads(Runtime.getRuntime().availableProcessors()),
                    slowed(Synthesizer.class, new FilecoinSynthesizer(JobInfo::workOf)));
            observer.follow(service, jobs, Optional.empty());
            observer.ready();
            var anyPort = Optional.of(new NodeAddress("127.0.0.1", 0));
            URI flow = observer.serve(
                            new HttpOptions(false, anyPort, folder.resolve("token"), Optional.empty(), true, Set.of()))
                    .orElseThrow()
                    .resolve("api/flow");
            ActorSystem<Void> system = ActorSystem.create(runtime.standalone(), "sluice");
            try {
                service.submit(Submission.of("", Fixtures.create(RegisteredProof.usual(WINDOW), 1, 200)));
                eventually(() -> assertLimit(flow, "synthesis", "Synthesis is the bottleneck"));
                throttled = "prove";
                eventually(() -> assertLimit(flow, "proving", "Proving is the bottleneck"));
                throttled = "synthesize";
                eventually(() -> assertLimit(flow, "synthesis", "Synthesis is the bottleneck"));
            } finally {
                throttled = "";
                system.terminate();
                system.getWhenTerminated().toCompletableFuture().join();
            }
        }
    }

    private static void assertLimit(URI flow, String cause, String sentence) throws IOException {
        try (InputStream body = flow.toURL().openStream()) {
            JsonNode view = new ObjectMapper().readTree(body);
            assertThat(view.at("/bottleneck/sentence").asText()).startsWith(sentence);
            assertThat(view.at("/device_time/0/cause").asText()).isEqualTo(cause);
        }
    }

    private <T> T slowed(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    while (method.getName().equals(throttled)) {
                        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof LoadedCircuit ? slowed(LoadedCircuit.class, result) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
