package sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.actors.model.Credits;
import sluice.actors.model.WorkClass;
import sluice.simulator.world.Judge;
import sluice.simulator.world.Plan;
import sluice.simulator.world.World;

/** A card that streams its parameters sends most of them over its bus once for each batch. */
class BatchingTest {
    private static final int JOBS = 20;
    private static final int PARTITIONS = 10;

    @ParameterizedTest
    @CsvSource({"4, true", "8, true", "16, true", "16, false"})
    void aPoRepThatComesAloneIsOneBatchOnACardThatStreams(int threads, boolean beside) {
        Plan plan = oneCard(threads, true);
        plan.synthsBeside = beside ? 1 : 0;
        plan.synthNodes = beside ? 0 : 1;

        assertThat(batchesOfLoneJobs(plan, Plan.POREP, PARTITIONS)).isEqualTo(JOBS);
    }

    @Test
    void aCardThatHoldsItsParametersStartsOnTheFirstWitness() {
        Plan plan = oneCard(4, false);
        plan.deadlines.put(WorkClass.SEALING, plan.synthesis + PARTITIONS * plan.proving + 200);
        plan.jitter = 0;

        assertThat(batchesOfLoneJobs(plan, Plan.POREP, PARTITIONS)).isGreaterThan(JOBS);
    }

    @Test
    void slowSynthesisIsNotWaitedFor() {
        Plan plan = oneCard(1, true);
        plan.synthesis = 3_000;

        assertThat(batchesOfLoneJobs(plan, Plan.POREP, PARTITIONS)).isEqualTo(JOBS * PARTITIONS);
    }

    @Test
    void aShortBatchStartsAtOnceIfNothingIsOnItsWay() {
        Plan plan = oneCard(4, true);
        plan.deadlines.put(WorkClass.SEALING, plan.synthesis + 3 * plan.proving + 500);

        assertThat(batchesOfLoneJobs(plan, Plan.POREP, 3)).isEqualTo(JOBS);
    }

    @Test
    void aWindowPostNeverWaitsForAnother() {
        Plan plan = oneCard(1, true);
        plan.deadlines.put(WorkClass.WINDOW, plan.synthesis + 2 * plan.proving + 200);
        plan.jitter = 0;

        assertThat(batchesOfLoneJobs(plan, Plan.WINDOW, 2)).isEqualTo(JOBS * 2);
    }

    @Test
    void aQueueIsProvedInFullBatchesWithNoPauseBetweenThem() {
        Plan plan = oneCard(4, true);
        plan.deadlines.put(WorkClass.SEALING, JOBS * PARTITIONS * plan.proving + 1_000);
        plan.jitter = 0;

        assertThat(batches(plan, Plan.POREP, PARTITIONS, 0)).isEqualTo(JOBS);
    }

    private static Plan oneCard(int threads, boolean streams) {
        var plan = new Plan();
        plan.gpus = 1;
        plan.synthsBeside = 1;
        plan.synthNodes = 0;
        plan.synthThreads = threads;
        plan.synthSlots = new Credits(4, 2, threads + 2);
        plan.gpuSlots = new Credits(4, 2, 2 * PARTITIONS);
        plan.batch = PARTITIONS;
        plan.streams = streams;
        plan.synthesis = 250;
        plan.load = 0;
        return plan;
    }

    /** The pause is no multiple of a tick, so the jobs come at all times within one. */
    private static long batchesOfLoneJobs(Plan plan, String circuit, int partitions) {
        return batches(plan, circuit, partitions, 40_137);
    }

    private static long batches(Plan plan, String circuit, int partitions, long pause) {
        var world = new World(plan, new SplittableRandom(1));
        IntStream.range(0, JOBS).forEach(i -> world.submit(world.job(10_000 + i * pause, circuit, partitions)));

        assertThat(world.finish()).isEmpty();
        assertThat(world.judge.verdicts()).containsExactly(Map.entry(Judge.Verdict.PROVED, (long) JOBS));
        return world.meters.batches.total;
    }
}
