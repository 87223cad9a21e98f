package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.openqa.selenium.Keys;
import sluice.simulator.world.Rehearsal;
import sluice.telemetry.report.Host;

/** The page when something is wrong, in Chromium: unknown is shown as unknown, and each wait has its reason. */
@Timeout(600)
class TroubleTest {
    private static Browser browser;

    private SimulatedCluster cluster;

    @BeforeAll
    static void openBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void closeBrowser() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
    }

    @BeforeEach
    void start() throws IOException {
        cluster = new SimulatedCluster(new Rehearsal.Shape(1, 2, 1, 1_000, 100, 700, 10));
        cluster.world.submit(45);
        cluster.run(20);
        browser.resize(1366, 700);
    }

    @AfterEach
    void stop() {
        cluster.close();
        assertThat(browser.errors()).isEmpty();
    }

    private void open(String view) {
        browser.open(cluster.address(), view);
    }

    @Test
    void anOpenJobSaysThatItsNodeHasGone() {
        open("jobs?job=job000044");
        browser.see("dialog .facts", "in about");
        cluster.close();

        browser.see("dialog .disconnected", "Disconnected");
        browser.see("dialog .facts", "▲Unknown", "Expected finishunknown");
    }

    @Test
    void anOpenActorIsNamedAndSaysThatItsNodeHasGone() {
        open("actors?node=gpu0&path=/user/site/gpu");
        browser.see("[data-node=gpu0] .kind", "GpuWorker");
        browser.see("dialog .facts", "Alive");
        cluster.close();

        browser.see("dialog .disconnected", "Disconnected");
        browser.see("dialog .facts", "▲Unknown");
    }

    @Test
    void aJobThatNothingCanProveWaitsWithTheReason() {
        cluster.obstacle = "every prover is drained";
        cluster.run(1);
        open("jobs?job=job000044");

        browser.see("dialog .facts", "Waiting becauseevery prover is drained", "Expected finishunknown");
        browser.see(".alerts .notice", "porep-32g cannot be proved", "every prover is drained");
    }

    @Test
    void aNodeThatStartsAndAStageThatIsDownSaySo() {
        cluster.life = Host.Life.STARTING;
        open("flow");
        browser.see(".link-state", "Starting");

        cluster.life = Host.Life.READY;
        cluster.world.kill("synth0");
        cluster.run(8);
        browser.see(".stage.limiting", "Down", "Synthesis");
    }

    @Test
    void aTimelineShowsWhereItsDataBeginsWhateverTheAddressSays() {
        open("gpus?seconds=soon&offset=-3");

        browser.seeCount(".track .phase.unknown", 2);
        browser.see(".axis", "−60 s");
    }

    @Test
    void circuitsThatADeviceDoesNotServeAreOneLine() {
        open("gpus");

        browser.see("[data-node=gpu0] .refusals:not([open]) summary", "18 circuits not served");
        assertThat(browser.texts(".device .problem")).isEmpty();
    }

    @Test
    void aCancelNamesItsJobAndSaysThatItCameTooLate() {
        open("jobs?job=job000044");
        browser.press("[aria-label='Cancel job porep-1004-44']", Keys.ENTER);
        eventually(() ->
                assertThat(browser.run("return document.activeElement.name")).isEqualTo("token"));
        browser.press("[name=token]", SimulatedCluster.TOKEN, Keys.ENTER);

        browser.see(".prompt .problem", "had already ended");
    }

    @Test
    void aPhoneShowsTheCountsAndNeverScrollsSideways() {
        browser.resize(390, 800);
        for (var view : Map.of("flow", ".stage", "actors?all=yes", ".actors", "gpus", ".device", "jobs", ".jobs")
                .entrySet()) {
            open(view.getKey());
            browser.see(view.getValue(), "");

            assertThat(browser.run("return document.documentElement.scrollWidth <= innerWidth"))
                    .as(view.getKey())
                    .isEqualTo(true);
            assertThat(browser.run("return document.querySelector('.totals').checkVisibility()"))
                    .isEqualTo(true);
        }
    }

    @Test
    void aReloadKeepsThePlaceAndAClosedSheetLeavesNoStepBack() {
        open("flow");
        browser.press("nav a[href='#/jobs']", Keys.ENTER);
        browser.seeCount(".jobs tbody tr", 40);
        browser.run("scrollTo({top: 400, behavior: 'instant'})");
        browser.reload();
        eventually(() -> assertThat(browser.run("return scrollY")).isEqualTo(400L));

        browser.press("[data-job=job000030] a", Keys.ENTER);
        browser.press("dialog[open] button", Keys.ESCAPE);
        browser.seeCount("dialog", 0);
        browser.run("history.back()");
        browser.seeCount("#bottleneck", 1);
    }

    @Test
    void offLoopbackThePageAsksForATokenAndTakesTheOneThatReads() throws IOException {
        try (var open = new SimulatedCluster(new Rehearsal.Shape(1, 1, 1, 1_000, 100, 700, 10), "0.0.0.0")) {
            browser.open(open.address(), "flow");
            browser.press(".sign-in [name=token]", SimulatedCluster.READ_TOKEN, Keys.ENTER);

            browser.seeCount("#bottleneck", 1);
        }
    }
}
