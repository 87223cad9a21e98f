package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.typed.ActorRef;
import sluice.actors.AdminClient;
import sluice.actors.AttemptSettings;
import sluice.actors.Coordinator;
import sluice.actors.NodeRuntime;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptPolicy;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.host.Link;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Rank;
import sluice.actors.model.Resident;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;
import sluice.synth.SynthSettings;
import sluice.synth.SynthesisWorker;

/**
 * Real workers and gateways in one actor system, with every message serialized. Each site stands for a process, so
 * bulk data between two of them goes in chunks.
 */
final class Rig implements AutoCloseable {
    static final Timing TIMING = new Timing(50, 3_000, 60_000, 60_000);
    static final AttemptPolicy POLICY = new AttemptPolicy(new Credits(4, 4, 16), 2, 2, 10_000, 3, 30, 200, 60_000);
    static final long ROOMY = 1L << 40;

    private static final Config CONFIG = ConfigFactory.parseString("""
            pekko.actor.serialize-messages = on
            pekko.log-dead-letters = off
            """);
    private static final int CHUNK_BYTES = 256;

    final ToyCircuits samples;
    final List<String> faults = new CopyOnWriteArrayList<>();
    volatile Link link = Link.DIRECT;

    private final List<NodeRuntime> runtimes = new ArrayList<>();
    private final List<Runnable> closers = new ArrayList<>();
    private final AtomicLong jobs = new AtomicLong();
    private int devices;
    private ActorTestKit kit;
    private TestGateway gateway;

    Rig(ToyCircuits samples) {
        this.samples = samples;
    }

    NodeRuntime runtime(String name) {
        var runtime = new NodeRuntime(name, TIMING, CHUNK_BYTES, (to, message) -> link.deliver(to, message));
        runtimes.add(runtime);
        return runtime;
    }

    void gateway(NodeRuntime runtime) {
        gateway = new TestGateway(runtime, new AttemptSettings(POLICY, 1));
    }

    void synth(NodeRuntime runtime, int threads) {
        new SynthesisWorker(runtime, SynthSettings.ofThreads(threads).withBufferBytes(1 << 20), samples);
    }

    TestCard gpu(NodeRuntime runtime, String name, long deviceBytes, GpuSettings settings) {
        var card = new TestCard(deviceBytes);
        afterClosing(card::close);
        devices++;
        new GpuWorker(runtime, name, card, samples, settings, faults::add);
        return card;
    }

    /** Starts one process with every role. */
    TestCard oneBox(long deviceBytes, GpuSettings settings) {
        NodeRuntime runtime = runtime("box");
        gateway(runtime);
        new SynthesisWorker(runtime, SynthSettings.ofThreads(2), samples);
        TestCard card = gpu(runtime, "gpu0", deviceBytes, settings);
        start();
        return card;
    }

    /** The same, with a GpuWorker of the test's own making. */
    NodeRuntime oneBoxWith(Function<NodeRuntime, GpuWorker> worker) {
        NodeRuntime runtime = runtime("box");
        gateway(runtime);
        synth(runtime, 2);
        var _ = worker.apply(runtime);
        devices++;
        start();
        return runtime;
    }

    void afterClosing(Runnable closer) {
        closers.add(closer);
    }

    TestCard oneBox() {
        return oneBox(ROOMY, GpuSettings.defaults());
    }

    /** Puts the sites in a new actor system, ending the old one if there is one. */
    void start() {
        startUnready();
        runtimes.forEach(runtime -> runtime.ready().join());
    }

    void startUnready() {
        if (kit != null) {
            kit.shutdownTestKit();
        }
        kit = ActorTestKit.create(CONFIG);
        ActorRef<Message> coordinator =
                kit.spawn(Coordinator.create("coordinator", TIMING, (to, message) -> link.deliver(to, message)));
        runtimes.forEach(runtime -> kit.spawn(runtime.behavior(coordinator)));
        await(
                "every party to be listed",
                () -> statuses(TransferStatus.class).size() == runtimes.size()
                        && statuses(GpuStatus.class).size() == devices);
    }

    TestGateway gateway() {
        return gateway;
    }

    AdminClient admin() {
        return runtimes.getFirst().admin();
    }

    JobSpec spec(String circuit, int partitions) {
        long number = jobs.incrementAndGet();
        return new JobSpec("job" + number, circuit, samples.work(circuit), "", partitions, Rank.ORDINARY, 1000, number);
    }

    ToyCircuits.Data data(JobSpec job) {
        return samples.new Data(job.circuit(), 100 * job.acceptedAt());
    }

    /** The outcome is checked, if it is a proof, independently of the Finalizer. */
    CompletableFuture<Conclusion> submit(JobSpec job) {
        ToyCircuits.Data data = data(job);
        return gateway.submit(job, data, AttemptHistory.NONE).thenApply(outcome -> {
            if (outcome instanceof Conclusion.Completed completed) {
                assertThat(completed.proof()).hasSize(job.partitions() * Proof.BYTES);
                for (int k = 0; k < job.partitions(); k++) {
                    Proof proof = Proof.parse(completed.partitions().get(k).proof());
                    assertThat(new Verifier(data.key()).verify(proof, data.publicInputs(k)))
                            .isTrue();
                }
            }
            return outcome;
        });
    }

    CompletableFuture<Conclusion> submit(String circuit, int partitions) {
        return submit(spec(circuit, partitions));
    }

    static Conclusion.Completed proved(CompletableFuture<Conclusion> job) {
        Conclusion outcome = job.orTimeout(60, TimeUnit.SECONDS).join();
        assertThat(outcome).isInstanceOf(Conclusion.Completed.class);
        return (Conclusion.Completed) outcome;
    }

    static String failure(Cause cause, CompletableFuture<Conclusion> job) {
        Conclusion outcome = job.orTimeout(60, TimeUnit.SECONDS).join();
        assertThat(outcome).isInstanceOf(Conclusion.Failed.class).hasFieldOrPropertyWithValue("cause", cause);
        return ((Conclusion.Failed) outcome).reason();
    }

    <T extends Status> List<T> statuses(Class<T> type) {
        return admin().statuses().join().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    GpuStatus gpu() {
        return statuses(GpuStatus.class).getFirst();
    }

    List<String> resident() {
        return gpu().resident().stream().map(Resident::circuit).toList();
    }

    /** Waits until every credit is back and every buffer is freed. */
    void awaitIdle() {
        await("every counter to be zero", () -> statuses(Status.class).stream().allMatch(Rig::idle));
    }

    static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("waiting for " + what).isPositive();
            LockSupport.parkNanos(10_000_000);
        }
    }

    private static boolean idle(Status status) {
        return switch (status) {
            case GpuStatus gpu -> gpu.slotsInUse().total() == 0 && gpu.held().isEmpty();
            case SynthStatus synth ->
                synth.slotsInUse().total() == 0 && synth.held().isEmpty();
            case GatewayStatus gateway -> gateway.creditsInUse().total() == 0;
            case FinalizerStatus finalizer -> finalizer.pending() == 0;
            case TransferStatus courier -> courier.buffers() == 0 && courier.transfers() == 0;
            case CoordinatorStatus coordinator ->
                coordinator.workers().stream()
                        .allMatch(worker -> worker.claimed().total() == 0);
        };
    }

    @Override
    public void close() {
        kit.shutdownTestKit();
        runtimes.forEach(NodeRuntime::close);
        closers.forEach(Runnable::run);
    }
}
