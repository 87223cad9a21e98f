package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.simulator.world.Rehearsal.Shape;
import sluice.telemetry.flow.Cause;
import sluice.telemetry.flow.Flow;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.model.History;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.model.Timelines;
import sluice.telemetry.view.Alert;

/** What the dashboard makes of simulated clusters whose limits are known. */
class FlowTest {
    private static final Shape BALANCED = new Shape(1, 4, 1, 1_000, 100, 700, 10);

    @ParameterizedTest(name = "{4}")
    @CsvSource({
        "8000, 100, 700, 10, SYNTHESIS, SYNTHESIS",
        "4000, 100, 700, 10, SYNTHESIS, SYNTHESIS",
        "1000, 100, 700, 10, PROVING, PROVING",
        "1000, 100, 9000, 10, PROVING, PROVING",
        "500, 6000, 300, 10, TRANSFER, SYNTHESIS",
        "1000, 100, 700, 1500, FINALIZING, FINALIZING"
    })
    void theSentenceNamesTheSlowStage(
            long synthesis, long transfer, long proving, long finalizing, Cause cause, Flow.Step stage)
            throws IOException {
        try (var cluster = new SimulatedCluster(new Shape(1, 4, 1, synthesis, transfer, proving, finalizing))) {
            cluster.world.submit(200);
            cluster.run(60);

            for (int second = 0; second < 30; second++) {
                cluster.run(1);
                Flow.View flow = cluster.model.flow();
                assertThat(flow.bottleneck().cause()).as("%s", flow).isEqualTo(cause);
                assertThat(flow.bottleneck().stage()).isEqualTo(stage);
                assertThat(flow.stages()).allSatisfy(load -> {
                    assertThat(load.busy() + load.idle() + load.blocked()).isCloseTo(1, within(0.011));
                    assertThat(load.credits()).allMatch(credit -> credit.held() <= credit.granted());
                });
            }
        }
    }

    @Test
    void tooFewGatewayCreditsAreNotBlamedOnSynthesis() throws IOException {
        try (var cluster = new SimulatedCluster(new Shape(1, 20, 4, 1_000, 100, 700, 10, 24))) {
            cluster.world.submit(200);
            cluster.run(40);

            assertThat(cluster.model.flow().bottleneck().cause()).isEqualTo(Cause.GATEWAY_CREDITS);
        }
    }

    @Test
    void aClusterWithLittleToDoBlamesNoStage() throws IOException {
        try (var cluster = new SimulatedCluster(BALANCED)) {
            cluster.run(5);
            assertThat(cluster.model.flow().bottleneck().cause()).isEqualTo(Cause.IDLE);

            for (int i = 0; i < 6; i++) {
                cluster.world.submit(1);
                cluster.run(15);
            }
            assertThat(cluster.model.flow().bottleneck().cause()).isEqualTo(Cause.DEMAND);
        }
    }

    @Test
    void aMissingStageIsNamedAndItsNodeIsAnAlert() throws IOException {
        try (var cluster = new SimulatedCluster(BALANCED)) {
            cluster.world.submit(100);
            cluster.run(20);
            cluster.world.kill("synth0");
            cluster.run(8);

            assertThat(cluster.model.flow().bottleneck().cause()).isEqualTo(Cause.NO_SYNTHESIS);
            assertThat(Alert.all(cluster.model.snapshot()))
                    .extracting(Alert::title)
                    .containsExactly(
                            "winning-32g cannot be proved", "synth0 is unreachable", "porep-32g cannot be proved");
        }
    }

    @ParameterizedTest
    @CsvSource({"synth, NO_SYNTHESIS", "coordinator, NO_COORDINATOR", "gateway, NO_GATEWAY"})
    void aStageThatIsDownIsNotCalledIdle(String machine, Cause cause) throws IOException {
        try (var cluster = new SimulatedCluster(BALANCED)) {
            cluster.run(5);
            killFirst(cluster, machine);
            cluster.run(8);

            assertThat(cluster.model.flow().bottleneck().cause()).isEqualTo(cause);
        }
    }

    @Test
    void withoutACoordinatorAJobSaysWhyItWaitsAndItsPartitionsAreCounted() throws IOException {
        try (var cluster = new SimulatedCluster(BALANCED)) {
            cluster.world.submit(1);
            cluster.run(30);
            killFirst(cluster, "coordinator");
            cluster.world.submit(1);
            cluster.run(8);

            JobRow job = new JobSearch(cluster.model).find("job000001").job();
            assertThat(job.waitingFor()).isEqualTo("no Coordinator answers");
            assertThat(job.expectedAt()).isNull();
            assertThat(cluster.model.flow().waitingPartitions()).isEqualTo(10);
        }
    }

    @Test
    void aBatchOnAnIdleClusterBlamesNoStageThatTakesLittleOfTheTime() throws IOException {
        try (var cluster = new SimulatedCluster(BALANCED)) {
            cluster.run(30);
            cluster.world.submit(200);
            List<Cause> causes = new ArrayList<>();
            for (int second = 0; second < 45; second++) {
                cluster.run(1);
                causes.add(cluster.model.flow().bottleneck().cause());
                Cause named = causes.getLast();
                assertThat(cluster.model.flow().deviceTime())
                        .noneMatch(share -> share.cause() == named && share.share() < 0.15);
            }

            assertThat(causes).startsWith(Cause.MEASURING).endsWith(Cause.PROVING);
        }
    }

    @Test
    void throughputAndTheExpectedFinishAgreeWithWhatHappens() throws IOException {
        try (var cluster = new SimulatedCluster(BALANCED)) {
            var jobs = new JobSearch(cluster.model);
            cluster.world.submit(200);
            cluster.run(120);
            long expected = jobs.find("job000199").job().expectedAt();
            long left = expected - cluster.world.now();
            double perMinute = cluster.model
                    .history()
                    .view()
                    .kinds()
                    .getFirst()
                    .perMinute()
                    .getLast();

            cluster.run(300);

            assertThat(perMinute).isCloseTo(4 * 60 / 7.0, within(3.0));
            assertThat(jobs.find("job000199").job().endedAt()).isCloseTo(expected, within(left / 10));
        }
    }

    @Tag("slow")
    @Test
    void thePastIsBounded() throws IOException {
        try (var cluster = new SimulatedCluster(new Shape(1, 1, 1, 1_000, 100, 20_000, 10))) {
            cluster.world.submit(30);
            cluster.run(4_000);

            assertThat(cluster.model.history().view().at()).hasSize(History.MOST_POINTS);
            assertThat(cluster.model.timelines().of("gpu0/gpu", 0)).hasSize(Timelines.MOST_SPANS);

            cluster.world.kill("gpu0");
            cluster.run(1_000);
            assertThat(cluster.model.timelines().devices()).isEmpty();
        }
    }

    private static void killFirst(SimulatedCluster cluster, String kind) {
        cluster.world.kill(cluster.world.statuses().keySet().stream()
                .filter(name -> name.startsWith(kind))
                .findFirst()
                .orElseThrow());
    }
}
