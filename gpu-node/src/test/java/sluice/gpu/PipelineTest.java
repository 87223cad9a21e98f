package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gpu.Rig.await;
import static sluice.gpu.Rig.failure;
import static sluice.gpu.Rig.proved;
import static sluice.gpu.ToyCircuits.POREP;
import static sluice.gpu.ToyCircuits.WINDOW;
import static sluice.gpu.ToyCircuits.WINNING;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import sluice.actors.PartitionSource;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Mode;
import sluice.actors.model.Rank;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Action;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.Proof;

/** Real proofs through all the actors of one process. */
class PipelineTest extends RigTest {
    @Test
    void provesEveryKindWithoutCopyingAWitness() {
        TestCard card = rig.oneBox();
        var jobs = rig.samples.circuits().stream()
                .map(circuit -> rig.submit(circuit, 3))
                .toList();

        for (var job : jobs) {
            assertThat(proved(job).partitions()).allSatisfy(partition -> {
                assertThat(partition.gpu()).isEqualTo("box/gpu0");
                assertThat(partition.times().phases()).containsKey(Phase.QUOTIENT_SUM);
            });
        }
        rig.awaitIdle();
        assertThat(rig.statuses(TransferStatus.class).getFirst().bytesReceived())
                .isZero();
        assertThat(rig.statuses(FinalizerStatus.class).getFirst().accepted()).isEqualTo(12);
        assertThat(card.pins).hasValue(WorkClass.values().length);
    }

    @Test
    void theSlotsOfAClassArePinnedOnlyOnceItIsUsed() {
        TestCard card = rig.oneBox();
        proved(rig.submit(WINNING, 1));
        assertThat(card.pins).hasValue(1);

        proved(rig.submit(POREP, 2));
        assertThat(card.pins).hasValue(2);
    }

    @Test
    void onlyAnUnblindedProofIsRepeatable() {
        rig.oneBox();
        PartitionSource blinded = rig.samples.new Data(POREP, 1);
        PartitionSource plain = rig.samples.new Data(POREP, 1) {
            @Override
            public boolean blinded() {
                return false;
            }
        };
        Function<PartitionSource, byte[]> prove =
                data -> proved(rig.gateway().submit(rig.spec(POREP, 1), data, AttemptHistory.NONE))
                        .proof();

        assertThat(prove.apply(plain)).isEqualTo(prove.apply(plain));
        assertThat(prove.apply(blinded)).isNotEqualTo(prove.apply(blinded));
    }

    @Test
    void winningPostRunsInsideAProofAndWindowPostNext() {
        TestCard card = rig.oneBox();
        card.spinning = POREP;
        var sealing = rig.submit(POREP, 12);
        await(
                "the slots to fill",
                () -> rig.gpu().held().stream()
                                .filter(held -> !held.stage().before(Stage.READY))
                                .count()
                        == 12);
        await("a proof to start", () -> card.events.getLast().startsWith("prove " + POREP));

        proved(rig.submit(WINNING, 1));
        var window = rig.submit(WINDOW, 1);
        await(
                "the WindowPoSt's witness",
                () -> rig.gpu().held().stream()
                        .anyMatch(held -> held.circuit().equals(WINDOW) && held.stage() == Stage.READY));
        card.events.clear();
        card.spinning = "";

        proved(window);
        proved(sealing);
        assertThat(card.events)
                .startsWith("load " + WINDOW + " 100", "prove " + WINDOW + " 1", "prove " + POREP + " 10");
    }

    @Test
    void cancelStopsTheDeviceAndSparesTheOtherJobs() {
        TestCard card = rig.oneBox();
        card.spinning = POREP;
        JobSpec doomed = rig.spec(POREP, 2);
        var cancelled = rig.submit(doomed);
        await("a proof to start", () -> card.events.getLast().startsWith("prove " + POREP));
        var other = rig.submit(POREP, 2);

        assertThat(rig.gateway().cancel(doomed.id()).join()).isTrue();

        assertThat(cancelled.join()).isInstanceOf(Conclusion.Cancelled.class);
        await(
                "its slots",
                () -> rig.gpu().held().stream()
                        .noneMatch(held -> held.attempt().job().equals(doomed.id())));
        card.spinning = "";
        proved(other);
        rig.awaitIdle();
    }

    @Test
    void anAttemptIsRecordedBeforeItStarts() {
        TestCard card = rig.oneBox();
        TestGateway log = rig.gateway();
        List<Integer> recordedAtStart = new CopyOnWriteArrayList<>();
        card.onProve = _ -> recordedAtStart.add(log.attempts.size());

        var outcome = proved(rig.submit(POREP, 1));

        assertThat(recordedAtStart).containsExactly(1);
        assertThat(log.proofs).containsExactlyElementsOf(outcome.partitions());
    }

    @Test
    void aRestoredJobProvesOnlyWhatIsLeftAndReusesNoNumber() {
        rig.oneBox();
        TestGateway log = rig.gateway();
        JobSpec job = rig.spec(POREP, 2);
        var done = new PartitionProof(0, new byte[Proof.BYTES], "old", "old", StageTimes.ZERO);
        var open = new AttemptRecord(new AttemptId(job.id(), 1, 4), "old", "old", null, "");

        var outcome =
                proved(rig.gateway().submit(job, rig.data(job), new AttemptHistory(List.of(done), List.of(open))));

        assertThat(outcome.partitions().getFirst()).isSameAs(done);
        assertThat(log.attempts.getFirst().attempt()).isEqualTo(new AttemptId(job.id(), 1, 5));
        assertThat(rig.gpu().proved()).isOne();
    }

    @Test
    void aJobFailsWithItsCauseAndFreesEverything() {
        rig.oneBox();
        PartitionSource unreadable = rig.samples.new Data(POREP, 1) {
            @Override
            public byte[] input(int partition) {
                throw new SluiceException("the spool file is gone");
            }
        };
        PartitionSource falseStatement = rig.samples.new Data(POREP, 1) {
            @Override
            public List<Fr> publicInputs(int partition) {
                return super.publicInputs(partition + 1);
            }
        };
        BiFunction<Cause, PartitionSource, String> reason =
                (cause, data) -> failure(cause, rig.gateway().submit(rig.spec(POREP, 1), data, AttemptHistory.NONE));

        assertThat(reason.apply(Cause.GATEWAY, unreadable)).isEqualTo("the spool file is gone");
        assertThat(reason.apply(Cause.REQUEST, rig.samples.new Data(POREP, ToyCircuits.UNUSABLE)))
                .isEqualTo("partition 0: the input is of another version");
        assertThat(reason.apply(Cause.PAIRING, falseStatement)).contains("failed the pairing check 3 times");
        assertThat(failure(
                        Cause.UNSERVED,
                        rig.submit(new JobSpec(
                                "foreign", POREP, WorkClass.SEALING, "another key", 1, Rank.ORDINARY, 1, 1))))
                .contains("do not match the gateway's verifying key");
        rig.awaitIdle();
        assertThat(rig.gpu().offer().mode()).isEqualTo(Mode.SERVING);
    }

    @Test
    void jobsAndParametersOutliveTheActorSystem() {
        TestCard card = rig.oneBox();
        card.spinning = POREP;
        var job = rig.submit(POREP, 4);
        await("a proof to start", () -> card.events.getLast().startsWith("prove " + POREP));

        rig.start();
        card.spinning = "";

        proved(job);
        assertThat(card.events).containsOnlyOnce("load " + POREP + " 100");
        rig.awaitIdle();
    }

    @Test
    void aDrainedWorkerFinishesWhatItHoldsAndTakesNoMore() {
        TestCard card = rig.oneBox();
        card.spinning = POREP;
        var running = rig.submit(POREP, 1);
        await("a proof to start", () -> card.events.getLast().startsWith("prove " + POREP));

        assertThat(rig.admin().control("box", Action.DRAIN).join()).hasSize(2).allMatch(ControlResult::changed);
        var waiting = rig.submit(POREP, 1);
        card.spinning = "";
        proved(running);
        await("the drain", () -> rig.gpu().offer().mode() == Mode.DRAINED);
        assertThat(waiting).isNotDone();

        rig.admin().control("box", Action.CORDON).join();
        proved(rig.submit(WINNING, 1));
        assertThat(waiting).isNotDone();
        rig.admin().control("box", Action.RESUME).join();
        proved(waiting);
    }
}
