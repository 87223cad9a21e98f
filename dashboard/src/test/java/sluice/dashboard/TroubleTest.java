package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Mode;
import sluice.simulator.world.Plan;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.report.Host;

/** The page when something is wrong, in Chromium: unknown is shown as unknown, and each wait has its reason. */
class TroubleTest extends PageFixture {
    @Test
    void anOpenJobSaysThatItsNodeHasGone() {
        open("jobs?job=job000044");
        browser.see("dialog .facts", "in about");
        cluster.close();

        browser.see("dialog .caveat", "Disconnected");
        browser.see("dialog .facts", "▲Unknown", "Expected finishunknown");
    }

    @Test
    void anOpenActorIsNamedAndSaysThatItsNodeHasGone() {
        open("actors?node=gpu0&path=/user/site/gpu");
        browser.see("[data-node=gpu0] .kind", "GpuWorker");
        browser.see("dialog .facts", "Alive");
        cluster.close();

        browser.see("dialog .caveat", "Disconnected");
        browser.see("dialog .facts", "▲Unknown");
    }

    @Test
    void aSheetSaysSoWhenItIsAnotherNodeThatHasGone() {
        open("actors?node=gpu0&path=/user/site/gpu");
        browser.see("dialog .facts", "Alive");
        cluster.world.kill("gpu0");
        cluster.run(8);

        browser.see("dialog .caveat", "gpu0 is unreachable");
        browser.see("dialog .facts", "▲Unknown");

        open("gpus");
        browser.see(".lane", "gpu0/gpu", "silent");
        browser.see(".lane", "gpu1/gpu", "busy");
    }

    @Test
    void aModelThatHasStoppedAndAViewThatFailsAreOutOfDate() {
        open("jobs");
        browser.seeCount(".jobs tbody tr", 40);
        cut("api/jobs");
        browser.see(".caveat", "This view could not be renewed");
        browser.seeCount(".view.stale", 1);

        open("flow");
        browser.seeCount(".caveat", 0);
        cluster.world.advance(10_000);
        browser.see(".link-state", "Out of date");
        browser.see(".caveat", "gateway0 has stopped following it");
        open("actors?node=gpu0&path=/user/site/gpu");
        browser.see("dialog .caveat", "gateway0 has stopped following the cluster");
        browser.see("dialog .facts", "▲Unknown");
    }

    @Test
    void aRestartedGatewayIsStartingKeepsItsAlertAndShowsWhatWasLost() throws IOException {
        cluster.endPost(2345, List.of(5L, 6L), List.of(6L));
        cluster.run(1);
        String running = new JobSearch(cluster.model)
                .search(new JobQuery("", null, null, JobRow.State.RUNNING, null, 1))
                .jobs()
                .getFirst()
                .id();
        open("jobs?miner=7");
        browser.see(".empty", "No job matches");
        cluster.life = Host.Life.STARTING;
        cluster.restartServer();

        browser.see(".link-state", "Starting");
        browser.see(".caveat", "gateway0 is starting");
        browser.see(".empty", "may not have heard from every gateway");
        browser.see(".alerts", "WindowPoSt failed for miner f02345");
        open("flow");
        browser.see("#bottleneck", "The cluster is starting");
        browser.see(".verdict", "over the last 1 s");

        cluster.life = Host.Life.READY;
        cluster.run(60);
        open("jobs?job=" + running);
        browser.see("dialog .facts", "Completed");
        browser.see("dialog .attempts tr", "try 1", "Gateway lost");
        assertThat(browser.texts("dialog .attempts .badge.busy")).isEmpty();
    }

    @Test
    void afterARestartThroughputIsUnknownForAMinuteAndThenRight() throws IOException {
        cluster.run(30);
        cluster.restartServer();
        cluster.run(20);
        open("flow");
        browser.see(".chart", "Throughput", "known after a minute", "PoRep–");
        open("gpus");
        browser.seeCount(".track .phase.unknown", 2);

        cluster.run(60);
        open("flow");
        browser.see(".chart", "Throughput", "jobs a minute");
        // Two devices, at 7 s a job.
        eventually(
                () -> assertThat(browser.texts(".chart .legend b").getFirst()).matches("1[5-9](\\.\\d)?"));
    }

    @Test
    void afterADrainEveryJobWaitsWithTheReason() {
        cluster.world.put("gpu0", Mode.DRAINING);
        cluster.world.put("gpu1", Mode.DRAINING);
        cluster.run(20);
        cluster.world.submit(Plan.WINNING, 2345, 1);
        cluster.run(17);

        open("jobs?job=job000044");
        browser.see("dialog .facts", "Waiting because", "drained", "Expected finishunknown");
        browser.see("[data-job=job000045]", "WinningPoSt", "drained", "unknown");
        assertThat(browser.texts(".jobs .badge")).noneMatch(state -> state.contains("Running"));
        assertThat(browser.texts(".jobs td")).noneMatch(cell -> cell.contains("in about"));
        browser.see(".alerts .notice", "porep-32g cannot be proved", "drained");
        browser.see(".alerts .notice", "WinningPoSt is late for miner f02345");
    }

    @Test
    void aBatchOnAnIdleClusterIsMeasuredBeforeAnyStageIsBlamed() {
        cluster.run(180);
        open("flow");
        browser.see("#bottleneck", "The cluster is idle");

        cluster.world.submit(50);
        cluster.run(3);
        browser.see("#bottleneck", "Still measuring");
        assertThat(browser.texts(".flag")).isEmpty();

        cluster.run(12);
        browser.see("#bottleneck", "Proving is the bottleneck");
    }

    @Test
    void aStageThatIsDownSaysSoAndGrantsNoCredits() {
        open("flow");
        browser.see(".link", "Synthesis credits", "/ 32");
        cluster.world.kill(cluster.world.statuses().keySet().iterator().next());
        cluster.run(8);
        browser.see("#bottleneck", "no Coordinator answers");
        browser.see(".stage.down", "No Coordinator");

        cluster.world.kill("synth0");
        cluster.run(8);
        browser.see(".stage.down", "Down", "Synthesis", "none in service");
        browser.see(".link", "Synthesis credits", "Sealing0 / 0");
        browser.see(".totals", "3/5 nodes");
    }

    @Test
    void winningPostsThatWaitAreCounted() {
        cluster.run(180);
        cluster.world.put("gpu1", Mode.DRAINING);
        cluster.run(2);
        cluster.world.slowWinningPost(60_000);
        cluster.world.submit(Plan.WINNING, 2345, 6);
        cluster.run(3);

        open("flow");
        browser.see(".stage", "Intake", "2 partitions waiting");
        open("jobs?kind=winning");
        browser.seeCount(".jobs .why", 2);
    }

    @Test
    void everyMinersFailedPostIsListedOrCounted() {
        open("flow");
        LongStream.range(2000, 2008).forEach(miner -> cluster.endPost(miner, List.of(6L), List.of(6L)));
        cluster.run(1);
        browser.see(".alerts summary", "6 more alerts");
        LongStream.range(2000, 2008).forEach(miner -> browser.see(".alerts .notice", "for miner f0" + miner));

        LongStream.range(2008, 2013).forEach(miner -> cluster.endPost(miner, List.of(6L), List.of(6L)));
        cluster.run(1);
        browser.see(".alerts .notice", "3 more PoSt failed");

        open("jobs?job=post-a");
        browser.see("dialog .sectors", "Faulty sector numbers: 6");
        // Virtual time begins in 1970.
        eventually(() -> assertThat(browser.texts("dialog .facts div"))
                .anyMatch(fact -> fact.matches("Accepted(Jan 1|Dec 31), .*")));
    }

    @Test
    void theJobsOfSeveralGatewaysAreOneListThatNamesASilentOne() throws IOException {
        try (var several = new SimulatedCluster(shape(3))) {
            several.world.submit(30);
            several.run(5);
            browser.open(several.address(), "jobs?job=job000029");
            browser.see("dialog .facts", "Gatewaygateway2");
            browser.see(".pager", "30 jobs");
            browser.see(".totals", "30 unfinished");

            several.world.kill("gateway2");
            several.run(8);
            browser.see("dialog .caveat", "do not answer: gateway2");
            browser.see("dialog .facts", "▲Unknown");
            browser.see(".problem", "The jobs of gateway2 are missing");
            browser.see(".pager", "20 jobs");
            browser.see(".totals", "at least", "unfinished");
        }
    }
}
