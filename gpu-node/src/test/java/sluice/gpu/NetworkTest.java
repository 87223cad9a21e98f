package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gpu.Rig.await;
import static sluice.gpu.Rig.proved;
import static sluice.gpu.ToyCircuits.POREP;
import static sluice.gpu.ToyCircuits.WINNING;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.actors.NodeRuntime;
import sluice.actors.PartitionSource;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.host.Link;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Mode;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Chunk;
import sluice.actors.protocol.Message.GatewayReport;
import sluice.actors.protocol.Message.WorkerReport;
import sluice.actors.protocol.Status.Backlog;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.prover.DeviceFaultException;
import sluice.synth.SynthSettings;
import sluice.synth.SynthesisWorker;

/** A gateway, synthesis and two GPU nodes that share no memory. */
class NetworkTest extends RigTest {
    private static final GpuSettings SETTINGS = GpuSettings.defaults().withSlots(new Credits(1, 1, 3), 1 << 20);

    private TestCard first;
    private TestCard second;

    private void start(int synthThreads) {
        rig.gateway(rig.runtime("gateway"));
        rig.synth(rig.runtime("synth"), synthThreads);
        first = rig.gpu(rig.runtime("a"), "gpu0", Rig.ROOMY, SETTINGS);
        second = rig.gpu(rig.runtime("b"), "gpu0", Rig.ROOMY, SETTINGS);
        rig.start();
    }

    /** Loses a tenth of all messages, repeats a tenth, delays them all, and damages a tenth of the chunks. */
    private static Link faulty(Random random) {
        return (to, message) -> {
            Message sent = message instanceof Chunk chunk && random.nextInt(10) == 0 ? damaged(chunk) : message;
            int copies = switch (random.nextInt(10)) {
                case 0 -> 0;
                case 1 -> 2;
                default -> 1;
            };
            for (int i = 0; i < copies; i++) {
                CompletableFuture.delayedExecutor(random.nextInt(20), TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(() -> to.tell(sent));
            }
        };
    }

    private static Chunk damaged(Chunk chunk) {
        byte[] bytes = chunk.bytes().clone();
        bytes[0] ^= 1;
        return new Chunk(chunk.transfer(), chunk.offset(), bytes, chunk.checksum());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void lossDelayRepeatsAndDamageCostOnlyTime(long seed) {
        rig.link = faulty(new Random(seed));
        start(2);

        var jobs = rig.samples.circuits().stream()
                .map(circuit -> rig.submit(circuit, circuit.equals(POREP) ? 10 : 2))
                .toList();

        assertThat(jobs.stream()
                        .flatMap(job -> proved(job).partitions().stream())
                        .map(PartitionProof::gpu))
                .contains("a/gpu0", "b/gpu0");
        rig.awaitIdle();
        assertThat(rig.statuses(TransferStatus.class)).anyMatch(courier -> courier.corruptChunks() > 0);
        assertThat(rig.statuses(FinalizerStatus.class).getFirst().rejected()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 16})
    void synthesisThatOutrunsProvingStopsAtTheSlots(int synthThreads) {
        start(synthThreads);
        first.spinning = POREP;
        second.spinning = POREP;
        List<JobSpec> jobs =
                Stream.generate(() -> rig.spec(POREP, 1)).limit(200).toList();
        var outcomes = jobs.stream().map(rig::submit).toList();

        await(
                "every slot to fill",
                () -> synthesized() == 6
                        && rig.statuses(SynthStatus.class).getFirst().held().isEmpty());
        assertThat(rig.statuses(GpuStatus.class))
                .allMatch(gpu -> gpu.slotsInUse().sealing() == 3);
        assertThat(rig.statuses(GatewayStatus.class).getFirst().queues()).containsExactly(new Backlog(POREP, 194, 6));
        await(
                "the slots to be the only buffers anywhere",
                () -> rig.statuses(TransferStatus.class).stream()
                                .mapToInt(TransferStatus::buffers)
                                .sum()
                        == 6);

        jobs.reversed()
                .subList(0, 180)
                .forEach(job -> rig.gateway().cancel(job.id()).join());
        assertThat(synthesized()).isEqualTo(6);
        first.spinning = "";
        second.spinning = "";
        outcomes.subList(0, 20).forEach(Rig::proved);
        rig.awaitIdle();
    }

    @Test
    void aStalledFinalizerStopsSealingAtItsCreditsButNotPost() {
        start(2);
        var release = new CompletableFuture<Void>();
        PartitionSource stalling = rig.samples.new Data(POREP, 1) {
            @Override
            public VerifyingKey key() {
                release.join();
                return super.key();
            }
        };
        int credits = Rig.POLICY.credits().sealing();
        var job = rig.gateway().submit(rig.spec(POREP, credits + 8), stalling, AttemptHistory.NONE);

        await(
                "the credits to run out",
                () -> rig.statuses(FinalizerStatus.class).getFirst().pending() == credits);
        proved(rig.submit(ToyCircuits.WINDOW, 1));
        assertThat(synthesized()).isEqualTo(credits + 1);

        release.complete(null);
        proved(job);
        rig.awaitIdle();
    }

    @Test
    void aDeviceIsBlamedOnceItsSynthesisHasOftenBeenRightWithAnother() {
        start(2);
        first.lies = POREP::equals;

        await("the blame", () -> {
            assertThat(proved(rig.submit(POREP, 4)).partitions())
                    .allMatch(partition -> partition.gpu().equals("b/gpu0"));
            return rig.gpu().offer().mode() == Mode.SET_ASIDE;
        });

        assertThat(rig.gpu().offer().reason()).contains("kept failing the pairing check");
    }

    @Test
    void aStickyErrorEndsOneDeviceAndTheOtherFinishesItsWork() {
        start(2);
        first.onProve = _ -> {
            throw new DeviceFaultException("an illegal address");
        };

        proved(rig.submit(POREP, 6));

        assertThat(rig.faults).containsExactly("a/gpu0: an illegal address");
    }

    @Test
    void winningPostNeedsNeitherTheCoordinatorNorBothDevices() {
        rig.link = (to, message) -> {
            if (!(message instanceof GatewayReport || message instanceof WorkerReport)) {
                to.tell(message);
            }
        };
        start(2);
        first.spinning = WINNING;

        assertThat(proved(rig.submit(WINNING, 1)).partitions().getFirst().gpu()).isEqualTo("b/gpu0");

        rig.awaitIdle();
    }

    @Test
    void aWitnessThatNoSynthesisBufferHoldsFailsItsJob() {
        rig.gateway(rig.runtime("gateway"));
        new SynthesisWorker(rig.runtime("synth"), SynthSettings.ofThreads(1).withBufferBytes(100), rig.samples);
        rig.gpu(rig.runtime("a"), "gpu0", Rig.ROOMY, SETTINGS);
        rig.start();

        assertThat(Rig.failure(Cause.UNSERVED, rig.submit(POREP, 1)))
                .contains("synth/synth cannot synthesise " + POREP);
    }

    @Test
    void aGatewayHedgesOnItsOwnCpuAndNotOnAnothers() {
        GpuSettings winningOnly = SETTINGS.withCircuits(Set.of(WINNING));
        TestCard foreign = rig.gpu(rig.runtime("other"), "hedge", Rig.ROOMY, winningOnly.asHedge());
        NodeRuntime own = rig.runtime("gateway");
        rig.gateway(own);
        rig.gpu(own, "hedge", Rig.ROOMY, winningOnly.asHedge());
        rig.synth(rig.runtime("synth"), 1);
        TestCard device = rig.gpu(rig.runtime("a"), "gpu0", Rig.ROOMY, SETTINGS);
        rig.start();
        foreign.events.clear();
        device.spinning = WINNING;

        assertThat(proved(rig.submit(WINNING, 1)).partitions().getFirst().gpu()).isEqualTo("gateway/hedge");

        assertThat(foreign.events).isEmpty();
    }

    private long synthesized() {
        return rig.statuses(SynthStatus.class).getFirst().synthesized();
    }
}
