package sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.simulator.Run.simulate;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.actors.model.Credits;
import sluice.simulator.world.Bug;
import sluice.simulator.world.Fault;
import sluice.simulator.world.Judge;
import sluice.simulator.world.Plan;
import sluice.simulator.world.WorkerNode;
import sluice.simulator.world.World;

class SimulatorTest {
    @Test
    void threeHundredSeedsMeetEveryFaultAndBreakNoRule() throws IOException {
        Run run = simulate("--seeds 300 --json");

        assertThat(run.json().get("failures")).isEmpty();
        assertThat(run.json().get("seeds").asInt()).isEqualTo(300);
        assertThat(run.json().get("faults_by_kind")).hasSize(Fault.values().length);
        assertThat(run.exit()).isZero();
    }

    /** A new Coordinator that had heard only of a lying card gave it a partition's last try. */
    @Test
    void aSeedThatOnceBrokeARuleDoesNot() {
        assertThat(Chaos.world(4720, Bug.NONE).finish()).isEmpty();
    }

    /** In this seed a card hangs after the last job has ended. */
    @Test
    void aHungCardHasUntilItsWatchdogToReturnItsCredits() {
        assertThat(Chaos.world(22773, Bug.NONE).finish()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"early-credit", "stale-epoch"})
    void aPlantedBugIsCaughtAndItsSeedReplays(String bug) throws IOException {
        Run run = simulate("--seeds 60 --json --bug " + bug);
        JsonNode failure = run.json().get("failures").get(0);

        Run replay = simulate("--json --trace --bug " + bug + " --seed " + failure.get("seed"));

        assertThat(run.exit()).isOne();
        assertThat(replay.json().get("failures")).containsExactly(failure);
        assertThat(replay.err()).contains("Assign[");
    }

    @ParameterizedTest
    @EnumSource
    void eachRulesScenarioBreaksOnlyWithoutIt(Rule rule) {
        assertThat(rule.run(Bug.NONE)).isEmpty();
        assertThat(rule.run(rule.without)).isPresent();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        # cards, with synthesis beside them, synthesis nodes, whether the card lies, who must be set aside
        3, 0, 1, true,  gpu0/gpu
        3, 0, 2, true,  gpu0/gpu
        3, 3, 0, true,  gpu0/gpu
        3, 3, 1, true,  gpu0/gpu
        3, 3, 1, false, gpu0/synth
        3, 2, 1, false, gpu0/synth
        1, 1, 1, false, gpu0/synth
        """)
    void theLiarAloneIsSetAsideAndNoJobIsLost(int cards, int beside, int nodes, boolean cardLies, String liar) {
        var plan = new Plan();
        plan.gateways = 2;
        plan.gpus = cards;
        plan.synthsBeside = beside;
        plan.synthNodes = nodes;
        var world = new World(plan, new SplittableRandom(1));
        world.cards.getFirst().lies = cardLies;
        world.gpus.getFirst().memory.spoil(cardLies ? 0 : 1, Integer.MAX_VALUE);
        IntStream.range(0, 20).forEach(i -> world.submit(i % 2, world.job(2_000 + 5_000L * i, Plan.POREP, 10), null));

        assertThat(world.finish()).isEmpty();
        assertThat(world.judge.verdicts()).containsExactly(Map.entry(Judge.Verdict.PROVED, 20L));
        assertThat(world.workers().filter(WorkerNode::setAside).map(worker -> worker.self.name()))
                .containsExactly(liar);
    }

    /** The judge counts every node's buffers, and the Finalizer's sums, against their credits at every step. */
    @ParameterizedTest
    @CsvSource({"1, 0", "2, 300000", "4, 0", "8, 300000", "16, 0", "16, 300000"})
    void synthesisTenTimesFasterThanProvingStaysWithinTheCredits(int workers, long finalizerStall) {
        var plan = new Plan();
        plan.gpus = 1;
        plan.synthThreads = workers;
        plan.synthSlots = new Credits(1, 1, workers + 2);
        plan.synthesis = plan.proving * workers / 10;
        var world = new World(plan, new SplittableRandom(workers));
        IntStream.range(0, 200).forEach(_ -> world.submit(world.job(0, Plan.POREP, 10)));
        world.at(10_000, () -> world.call(0, gateway -> gateway.stallFinalizer(finalizerStall)));

        assertThat(world.finish()).isEmpty();
        assertThat(world.judge.verdicts()).containsExactly(Map.entry(Judge.Verdict.PROVED, 200L));
        assertThat(world.meters.peakWitnesses).isEqualTo(plan.gpuSlots.sealing());
    }

    @Test
    void cuzksPoliciesShowItsPileUpItsSlowdownAndItsCure() {
        CuzkPolicy.Outcome early = CuzkPolicy.RELEASE_EARLY.run();
        CuzkPolicy.Outcome narrow = CuzkPolicy.CHANNEL_OF_ONE.run();
        CuzkPolicy.Outcome wide = CuzkPolicy.CHANNEL_OF_WORKERS.run();

        assertThat(early.peakWitnesses()).isGreaterThan(5 * wide.peakWitnesses());
        assertThat(narrow.secondsPerProof()).isGreaterThan(wide.secondsPerProof());
        assertThat(wide.secondsPerProof()).isEqualTo(early.secondsPerProof());
    }

    @Test
    void namesTheStageThatLimitsACluster() throws IOException {
        assertThat(simulate("--json --gpus 4 --synth-nodes 1 --synth-threads 2")
                        .json()
                        .get("limit")
                        .asText())
                .isEqualTo("synthesis");
        assertThat(simulate("--json --gpus 4 --synth-nodes 0")
                        .json()
                        .get("limit")
                        .asText())
                .isEqualTo("gpus");
        assertThat(simulate("--json --gpus 4 --gpu-slots 1").json().get("limit").asText())
                .isEqualTo("slots");
    }

    @Test
    void findsTheBoxesForARate() throws IOException {
        JsonNode answer = simulate("--json --sectors-per-day 50000").json();

        assertThat(answer.get("gpus").asInt()).isEqualTo(5);
        assertThat(answer.get("sectors_per_day").asLong()).isBetween(50_000L, 62_500L);
    }

    @Test
    void saysWhatItAssumesAndWhereEachNumberIsFrom() {
        assertThat(simulate("--sectors-per-day 2000 --synthesis-ms 900").out())
                .contains("1 GPUs", "as fast as an H100", "700 ms (a default)", "900 ms (as given)", "no PoSt");
    }

    @Test
    void refusesQuestionsThatMakeNoSense() {
        assertThat(simulate("--gpus 0").err()).contains("the number of GPUs must be from 1 to");
        assertThat(simulate("--seeds 5 --rules").err()).contains("ask one question");
        assertThat(simulate("--bug typo").err()).contains("there is no bug 'typo'");
    }

    @Test
    @Tag("slow")
    void oneCoordinatorKeepsAThousandGpusBusy() throws IOException {
        assertThat(simulate("--json --gpus 1000").json().get("gpu_busy").asDouble())
                .isGreaterThanOrEqualTo(0.95);
    }
}
