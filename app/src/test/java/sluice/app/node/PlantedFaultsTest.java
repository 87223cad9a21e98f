package sluice.app.node;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.actors.AttemptSettings;
import sluice.actors.Coordinator;
import sluice.actors.NodeRuntime;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.model.Ending;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Action;
import sluice.actors.protocol.Message;
import sluice.actors.vitals.Reading;
import sluice.actors.vitals.Vitals;
import sluice.app.Cli;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.ShapeCache;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.GatewaySettings;
import sluice.gateway.ProvingService;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.jobs.Submission;
import sluice.gpu.GpuSettings;
import sluice.gpu.GpuWorker;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;
import sluice.params.ParameterStore;
import sluice.synth.FilecoinSynthesizer;
import sluice.synth.SynthSettings;
import sluice.synth.SynthesisWorker;

/**
 * A gateway and a prover, as two runtimes in one actor system. A message is sent from inside its sender's handler, so a
 * link that throws plants an exception there.
 */
@Timeout(300)
class PlantedFaultsTest {
    private static final CircuitId CIRCUIT = CircuitId.parse("wpost-2k");
    private static final ProofRequest REQUEST = Fixtures.create(CIRCUIT, 1);
    private static final Timing TIMING = new Timing(100, 2_000, 60_000, 60_000);

    private final AtomicInteger throwsLeft = new AtomicInteger();
    private final CompletableFuture<String> deviceFault = new CompletableFuture<>();
    private final CpuBackend backend = new CpuBackend();
    private final NodeRuntime front = new NodeRuntime("front", TIMING, NodeRuntime.CHUNK_BYTES, this::deliver);
    private final NodeRuntime prover = new NodeRuntime("prover", TIMING, NodeRuntime.CHUNK_BYTES, this::deliver);
    private volatile String fatal = "";
    private ProvingService service;
    private ActorSystem<Void> system;

    @ParameterizedTest
    @CsvSource({
        "Assign, /user/coordinator",
        "Reserve, /user/front/gateway",
        "Finalize, /user/front/gateway",
        "Verified, /user/front/finalizer",
        "Pull, /user/prover/courier",
        "Synthesized, /user/prover/synth"
    })
    void anExceptionCostsOnlyTimeAndIsShown(String message, String actor) throws Exception {
        start(Cli.parameters("wpost-2k"));
        plant(message, 2);

        assertProves(service.submit(Submission.of("a", REQUEST)).result().join(), Cli.parameters("wpost-2k"));

        assertThat(throwsLeft).hasValueLessThanOrEqualTo(0);
        assertThat(Vitals.of(system).read())
                .filteredOn(reading -> reading.lastFailure() != null)
                .map(Reading::path)
                .containsExactly(actor);
        assertThat(front.health()).isEmpty();
        eventually(() -> front.admin().statuses().join().toString().matches("(?s)(?!.*buffers=[1-9]).*"));
    }

    @Test
    void aGpuWorkerThatThrowsAsksForItsProcessToEnd() throws Exception {
        start(Cli.parameters("wpost-2k"));
        plant("Synthesize", 1);

        service.submit(Submission.of("a", REQUEST));

        assertThat(deviceFault.join()).contains("planted");
    }

    @Test
    void anActorThatCannotBeBroughtBackIsUnhealthyAndKeepsItsJobs() throws Exception {
        start(Cli.parameters("wpost-2k"));
        plant("Reserve", Integer.MAX_VALUE);
        Ticket ticket = service.submit(Submission.of("a", REQUEST));

        eventually(() -> front.health().toString().contains("/user/front/gateway has failed"));
        plant("", 0);

        assertProves(ticket.result().join(), Cli.parameters("wpost-2k"));
        assertThat(service.job(ticket.jobId()).orElseThrow().attempts())
                .map(AttemptRecord::ending)
                .containsOnly(Ending.STOPPED, Ending.PROVED);
    }

    @Tag("slow")
    @Test
    void parametersThatAreReplacedAreFollowedAndAnOldProofIsNotGivenAgain(@TempDir Path folder, @TempDir Path other)
            throws Exception {
        generate(folder, 1);
        generate(other, 2);
        start(folder);
        assertProves(service.submit(Submission.of("a", REQUEST)).result().join(), folder);
        front.admin().control("prover", Action.DRAIN).join();
        eventually(() -> !canProve());

        for (String file :
                List.of(CIRCUIT.paramsFile().name(), CIRCUIT.verifyingKeyFile().name())) {
            Files.move(Files.copy(other.resolve(file), folder.resolve("new")), folder.resolve(file), REPLACE_EXISTING);
        }
        String key = new ParameterStore(other, true).key(CIRCUIT).id();
        eventually(() -> front.admin().statuses().join().toString().contains(key));
        front.admin().control("prover", Action.RESUME).join();
        eventually(this::canProve);

        assertProves(service.submit(Submission.of("a", REQUEST)).result().join(), other);
    }

    @AfterEach
    void stop() {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
        service.close();
        front.close();
        prover.close();
        backend.close();
    }

    private void start(Path params) throws Exception {
        var parameters = new ParameterStore(params, true);
        var shapes = new ShapeCache(Path.of(System.getenv("SLUICE_CACHE_DIR"), "shapes"));
        Set<String> only = Set.of(CIRCUIT.toString());
        service = ProvingService.open(GatewaySettings.temporary(), front, AttemptSettings.DEFAULT, parameters);
        var _ = new GpuWorker(
                prover,
                "cpu",
                backend,
                new FolderCircuits(parameters, shapes),
                GpuSettings.defaults().withCircuits(only),
                deviceFault::complete);
        var _ = new SynthesisWorker(
                prover,
                SynthSettings.ofThreads(Runtime.getRuntime().availableProcessors())
                        .withCircuits(only),
                new FilecoinSynthesizer(JobInfo::workOf));
        system = ActorSystem.create(
                Behaviors.setup(context -> {
                    var coordinator =
                            context.spawn(Coordinator.create("coordinator", TIMING, this::deliver), "coordinator");
                    context.spawn(front.behavior(coordinator), "front");
                    context.spawn(prover.behavior(coordinator), "prover");
                    return Behaviors.empty();
                }),
                "sluice");
        eventually(this::canProve);
    }

    private boolean canProve() {
        return service.readiness().orElse(List.of()).contains(new Readiness(CIRCUIT, Optional.empty()));
    }

    private void plant(String message, int times) {
        throwsLeft.set(times);
        fatal = message;
    }

    private void deliver(ActorRef<Message> to, Message message) {
        if (message.getClass().getSimpleName().equals(fatal) && throwsLeft.getAndDecrement() > 0) {
            throw new IllegalStateException("planted");
        }
        to.tell(message);
    }

    private static void generate(Path folder, int seed) {
        Cli.run("params", "generate", "--circuit", CIRCUIT, "--dir", folder, "--seed", seed, "--backend", "cpu")
                .succeeds();
    }

    private static void assertProves(JobResult result, Path params) {
        var verifier =
                new Verifier(new ParameterStore(params, true).key(CIRCUIT).key());
        assertThat(verifier.verify(
                        Proof.parse(result.proofOrThrow()),
                        CheckedRequest.check(REQUEST).publicInputs(0)))
                .isTrue();
    }

    private static void eventually(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(20);
        }
    }
}
