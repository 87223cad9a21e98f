package sluice.gateway;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorSystem;
import sluice.actors.AttemptSettings;
import sluice.actors.NodeRuntime;
import sluice.actors.model.Timing;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobView;
import sluice.params.ParameterStore;

/** A real gateway with no provers, as during warm-up: good jobs are checked and then wait. */
public record IdleGateway(NodeRuntime runtime, ProvingService service, ActorSystem<Void> system)
        implements AutoCloseable {
    /** The one circuit that it has no key for. */
    static final String WITHOUT_KEY = "winning-512m";

    public static IdleGateway open(GatewaySettings settings) throws IOException {
        return open(settings, new ParameterStore(keys(), true));
    }

    public static IdleGateway open(GatewaySettings settings, ParameterStore parameters) throws IOException {
        var runtime = new NodeRuntime("test", new Timing(100, 7_000, 600_000, 120_000));
        var service = ProvingService.open(settings, runtime, AttemptSettings.DEFAULT, parameters);
        return new IdleGateway(runtime, service, ActorSystem.create(runtime.standalone(), "sluice"));
    }

    /** Nothing is proved here, so one real verifying key does for every circuit. */
    private static Path keys() throws IOException {
        Path root = Path.of(System.getProperty("sluice.root"));
        Path key = root.resolve("conformance/vectors/params")
                .resolve(CircuitId.parse("wpost-2k").verifyingKeyFile().name());
        Path folder = Files.createDirectories(root.resolve("gateway/target/test-keys"));
        for (CircuitId circuit : CircuitId.all()) {
            Path copy = folder.resolve(circuit.verifyingKeyFile().name());
            if (!circuit.toString().equals(WITHOUT_KEY) && !Files.exists(copy)) {
                Files.copy(key, copy);
            }
        }
        return folder;
    }

    public static ProofRequest fixture(String circuit, long seed) {
        return Fixtures.create(CircuitId.parse(circuit), seed);
    }

    /** Every job whose result has not expired. */
    public List<JobView> jobs() {
        JobChanges all = service.changesSince(0);
        return Stream.concat(all.ended().stream(), all.unfinished().stream()).toList();
    }

    /** Waits for something that another thread brings about. */
    public static void eventually(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadline) {
                throw new AssertionError("the condition did not come true in a minute");
            }
            Thread.sleep(20);
        }
    }

    @Override
    public void close() {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
        service.close();
        runtime.close();
    }
}
