package sluice.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sluice.dashboard.Browser.eventually;

import cuzk.v1.AwaitProofResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import sluice.app.Signals;
import sluice.app.client.Proofs;
import sluice.dashboard.Browser;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.SectorProof;

/**
 * An operator's day, in Chromium, on a real cluster of three processes: {@code gate}, its device {@code gate/cpu0}, and
 * {@code box}. Jobs go to box's gateway and are watched on gate's page. Each step begins where the last one ended.
 */
@Timeout(900)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LiveClusterTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final String BIND = "--bind=127.0.0.1:0";
    private static final int PARTITIONS = 3;
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><script>alert(1)</script>&amp;";

    @TempDir
    static Path folder;

    private static Browser browser;
    private static URI page;
    private static LiveNodes nodes;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser();
        nodes = new LiveNodes(folder, WINDOW.toString());
        nodes.serve("gate", BIND, "--http=127.0.0.1:0", "--set=cluster.cpu-processes=1", "--log-format=json");
        nodes.serve("box", BIND, "--http=off", "--roles=gateway,gpu,synth", "--host-memory=3GiB", nodes.join("gate"));
        page = nodes.page("gate");
        browser.open(page, "actors");
        browser.see(".totals", "3/3 nodes", "2/2 devices");
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(nodes).ifPresent(LiveNodes::close);
        Optional.ofNullable(browser).ifPresent(Browser::close);
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    @Order(1)
    void anActorOfAnotherProcessShowsItsCreditsAndMessages() {
        assertThat(browser.texts(".kind"))
                .contains("Coordinator", "GatewayActor", "SynthesisWorker", "GpuWorker", "Finalizer");
        browser.press("[data-node='gate/cpu0'] [data-path='/user/site/device'] a", Keys.ENTER);

        browser.see("dialog h2", "gate/cpu0/device");
        browser.see("dialog .credits", "WindowPoSt0 / 2");
        browser.see("dialog .messages tr", "Announce", "Coordinator");
        browser.press("dialog button", Keys.ESCAPE);
        browser.seeCount("dialog", 0);
    }

    @Test
    @Order(2)
    void aDrainNeedsTheTokenAndIsLogged() throws IOException {
        browser.press("[aria-label='Drain gate/cpu0']", Keys.ENTER);
        browser.press("[name=token]", "guess", Keys.ENTER);
        browser.see("dialog .problem", "not this node's token");
        browser.press(
                "[name=token]", Keys.chord(Keys.CONTROL, "a"), Files.readString(folder.resolve("gate/http-token")));

        browser.see("[data-node='gate/cpu0'] header", "Drained");
        assertThat(nodes.logged("gate", "\"message\":\"(127.0.0.1 ordered: [^\"]*)"))
                .endsWith("drain gate/cpu0");
    }

    @Test
    @Order(3)
    void aJobWaitsWhileAllAreDrainedAndCanBeCancelled() throws IOException {
        order("Drain box");
        browser.see("[data-node=box] header", "Drained");
        String job = submit("unwanted", request(1));
        browser.open(page, "flow");
        browser.see("#bottleneck", "no device is in service");

        browser.open(page, "jobs?job=" + job);
        browser.see("dialog .facts", "Queued");
        browser.see("dialog .facts", "Waiting because");
        browser.see(".alerts .notice", "wpost-2k cannot be proved at box, gate");
        order("Cancel job unwanted");

        assertThat(await(job).getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
        browser.see("dialog .facts", "Cancelled");
    }

    @Test
    @Order(4)
    void aJobMovesThroughTheGridOnTheOneDeviceThatIsResumedAndItsNameStaysText() throws IOException {
        ProofRequest request = request(2);
        String job = submit(MARKUP, request);
        String row = "[data-job='" + job + "']";
        browser.open(page, "jobs");
        browser.seeCount(row + " .cell.pending", PARTITIONS);
        browser.open(page, "actors");
        order("Resume box");
        browser.open(page, "jobs");

        browser.seeCount(row + " .cell.done", PARTITIONS);
        Proofs.assertProves(await(job), request);
        assertThat(browser.texts(row + " a")).containsExactly(MARKUP);

        browser.press(row + " a", Keys.ENTER);
        browser.see("dialog h2", MARKUP);
        browser.see("dialog .attempts tr", "Proved", "box/cpu");
        assertThat(browser.texts("dialog .attempts tr")).noneMatch(attempt -> attempt.contains("gate/cpu0"));
        assertStagesAddUp();
        assertThat(browser.texts("main img, main script")).isEmpty();
        assertThat(browser.run("return document.title")).asString().endsWith("Jobs · Sluice");

        browser.open(page, "actors?node=box&path=/user/site/cpu");
        browser.see("dialog .messages tr", "Reserve", "Gateway");
        assertThat(browser.texts("dialog .messages td")).doesNotContain("WAKE", "TICK");
    }

    @Test
    @Order(5)
    void parametersAreEvictedAndPreloaded() {
        browser.open(page, "gpus");
        browser.see(".track .phase.witness_sums[d^=M]", "Witness sums");
        browser.see("[data-node=box] .gauge", "Host budget", "of 3 GiB");

        order("Evict wpost-2k from box/cpu");
        browser.see("[data-node=box]", "None. They are loaded");
        order("Preload parameters on box/cpu");
        browser.see(".news", "Preload parameters on box/cpu: done");
        browser.see("[data-node=box] .resident", "wpost-2k");
    }

    @Test
    @Order(6)
    void aFailedPostStandsOutUntilItsSectorIsProvedOrItIsDismissed() throws IOException {
        ProofRequest request = request(3);
        byte[] entry = ((Payload.Entries) request.payload()).entries().get(1);
        entry[Long.BYTES] ^= 1;
        await(submit("wdpost-1", request));
        // Curio gives another partition of the deadline the same id, and its success must not hide this failure.
        ProofRequest sibling = Fixtures.create(WINDOW, 4000);
        byte[] mended = ((Payload.Entries) sibling.payload()).entries().getFirst();
        String sector = Long.toString(SectorProof.readNumber(mended));
        mended[Long.BYTES] ^= 1;
        await(submit("wdpost-1", sibling));
        browser.see(".notice", "Sector " + sector + " is faulty.");

        mended[Long.BYTES] ^= 1;
        String retry = submit("wdpost-1", sibling);
        browser.open(page, "jobs?q=" + sector);
        browser.see("[data-job='" + retry + "']", "Completed");
        browser.seeCount(".jobs tbody tr", 2);
        eventually(() -> assertThat(browser.texts(".notice")).noneMatch(alert -> alert.contains("Sector " + sector)));

        browser.open(page, "flow");
        browser.see(
                ".notice",
                "WindowPoSt failed for miner f0" + request.minerId(),
                "Sector " + SectorProof.readNumber(entry) + " is faulty.",
                "Restore them");

        order("Dismiss this alert");
        eventually(() -> assertThat(browser.texts(".notice")).noneMatch(alert -> alert.contains("PoSt failed")));
    }

    @Test
    @Order(7)
    void aDeviceIsRestarted() throws Exception {
        browser.open(page, "actors");
        order("Restart gate/cpu0");

        // The new process is held still, or it might report between two of the page's looks.
        long pid = Long.parseLong(nodes.logged("gate", "(?s)restarting gate/cpu0.*started gate/cpu0 as pid (\\d+)"));
        Signals.send("STOP", pid);
        browser.see("[data-node='gate/cpu0'] header", "Restarting");
        Signals.send("CONT", pid);
        eventually(() -> {
            if (browser.texts(".notice").stream()
                    .anyMatch(alert -> alert.matches("(?s).*gate/cpu0 is (unreachable|cut off).*"))) {
                throw new IllegalStateException("an ordered restart raised an alarm");
            }
            assertThat(browser.texts("[data-node='gate/cpu0'] header").getFirst())
                    .contains("Up", "Drain");
        });
        browser.see(".totals", "2/2 devices");
    }

    @Test
    @Order(8)
    void aNodeKilledInMidProofShowsAndThenThePageSaysThatItIsDisconnected() throws IOException {
        String job = submit("long", Fixtures.create(RegisteredProof.usual(WINDOW), 5, 100 * WINDOW.sectors()));
        browser.open(page, "jobs");
        browser.see("[data-job='" + job + "'] .cell.proving", "P");
        browser.open(page, "actors");
        nodes.kill("box");

        browser.see("[data-node=box] header", "Unreachable");
        browser.see(".notice", "box is unreachable");
        browser.open(page, "jobs");
        browser.see(".problem", "The jobs of box are missing");

        nodes.kill("gate");
        browser.see(".caveat", "Disconnected");
    }

    /** Each figure of the first attempt is shown to within 50 ms, or from 10 s on to within half a second. */
    private static void assertStagesAddUp() {
        String stages = browser.texts("dialog .attempts .note").getFirst().replaceFirst(" · after .*", "");
        double whole =
                millis(browser.texts("dialog .attempts td.num:last-child").getFirst());
        assertThat(millis(stages)).as(stages).isCloseTo(whole, within(whole < 9_000 ? 300.0 : 3_000.0));
    }

    private static double millis(String durations) {
        return Pattern.compile("(less )?([\\d.]+) (m?s)")
                .matcher(durations)
                .results()
                .mapToDouble(one -> Double.parseDouble(one.group(2))
                        * (one.group(1) == null ? 1 : -1)
                        * (one.group(3).equals("s") ? 1000 : 1))
                .sum();
    }

    private static void order(String label) {
        browser.press("[aria-label='" + label + "']", Keys.ENTER);
        browser.see(".prompt h2", label + "?");
        browser.press(".prompt [type=submit]", Keys.ENTER);
        browser.seeCount(".prompt", 0);
    }

    private static ProofRequest request(long seed) {
        return Fixtures.create(RegisteredProof.usual(WINDOW), seed, PARTITIONS * WINDOW.sectors());
    }

    private static String submit(String id, ProofRequest request) throws IOException {
        return nodes.submit("box", id, request);
    }

    private static AwaitProofResponse await(String job) throws IOException {
        return nodes.await("box", job);
    }
}
