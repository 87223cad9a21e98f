package sluice.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProvingEngineGrpc;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
import sluice.app.Cli;
import sluice.app.client.Proofs;
import sluice.app.node.ChildJvm;
import sluice.dashboard.Browser;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.SectorProof;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;

/**
 * An operator's day, in Chromium, on a real cluster of three processes: {@code gate}, its device {@code gate/cpu0}, and
 * {@code box}. Jobs go to box's gateway and are watched on gate's page. Each step begins where the last one ended.
 */
@Timeout(900)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LiveClusterTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final int PARTITIONS = 3;
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><script>alert(1)</script>&amp;";
    private static final List<Process> PROCESSES = new ArrayList<>();

    @TempDir
    static Path folder;

    private static Browser browser;
    private static URI page;
    private static EngineClient client;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser();
        serve("gate", "--http=127.0.0.1:0", "--set=cluster.cpu-processes=1", "--log-format=json");
        String seed = logged("gate", "gate is up at ([\\d.:]+),");
        serve("box", "--http=off", "--roles=gateway,gpu,synth", "--join=" + seed);
        page = URI.create(logged("gate", "dashboard at (\\S+)"));
        client = EngineClient.plain(Endpoint.parse(logged("box", "listening on (\\S+)\\R")));
        browser.open(page, "actors");
        browser.see(".totals", "3/3 nodes", "2/2 devices");
    }

    @AfterAll
    static void stop() {
        PROCESSES.forEach(process -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        });
        Optional.ofNullable(client).ifPresent(EngineClient::close);
        Optional.ofNullable(browser).ifPresent(Browser::close);
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    @Order(1)
    void anActorOfAnotherProcessShowsItsCreditsAndMessages() {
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
        assertThat(logged("gate", "\"message\":\"(127.0.0.1 ordered: [^\"]*)")).endsWith("drain gate/cpu0");
    }

    @Test
    @Order(3)
    void aJobWaitsWhileAllAreDrainedAndCanBeCancelled() {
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
    void aJobMovesThroughTheGridOnTheOneDeviceThatIsResumedAndItsNameStaysText() {
        ProofRequest request = request(2);
        String job = submit(MARKUP, request);
        String row = "[data-job='" + job + "']";
        browser.open(page, "jobs");
        browser.seeCount(row + " .cell.pending", PARTITIONS);
        browser.open(page, "actors");
        order("Resume box");
        browser.open(page, "jobs");

        browser.see(row + " .cell.proving", "P");
        browser.seeCount(row + " .cell.done", PARTITIONS);
        Proofs.assertProves(await(job), request);
        assertThat(browser.texts(row + " a")).containsExactly(MARKUP);

        browser.press(row + " a", Keys.ENTER);
        browser.see("dialog h2", MARKUP);
        browser.see("dialog .attempts tr", "Proved", "box/cpu");
        assertThat(browser.texts("dialog .attempts tr")).noneMatch(attempt -> attempt.contains("gate/cpu0"));
        assertThat(browser.texts("main img, main script")).isEmpty();
        assertThat(browser.run("return document.title")).asString().endsWith("Jobs · Sluice");
    }

    @Test
    @Order(5)
    void parametersAreEvictedAndPreloaded() {
        browser.open(page, "gpus");
        browser.see(".track .phase.witness_sums[d^=M]", "Witness sums");

        order("Evict wpost-2k from box/cpu");
        browser.see("[data-node=box]", "None. They are loaded");
        order("Preload parameters on box/cpu");
        browser.see(".news", "Preload parameters on box/cpu: done");
        browser.see("[data-node=box] .resident", "wpost-2k");
    }

    @Test
    @Order(6)
    void aFailedPostStandsOutWithItsMinerSectorAndRemedy() {
        ProofRequest request = request(3);
        byte[] entry = ((Payload.Entries) request.payload()).entries().get(1);
        entry[Long.BYTES] ^= 1;
        await(submit("wdpost-1", request));
        // Curio gives another partition of the deadline the same id, and its success must not hide this failure.
        String sibling = submit("wdpost-1", Fixtures.create(WINDOW, 4));
        browser.open(page, "jobs");
        browser.see("[data-job='" + sibling + "']", "Completed");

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
    void aDeviceIsRestarted() {
        browser.open(page, "actors");
        order("Restart gate/cpu0");

        browser.see("[data-node='gate/cpu0'] header", "Restarting");
        browser.see("[data-node='gate/cpu0'] header", "Up", "Drain");
        browser.see(".totals", "2/2 devices");
    }

    @Test
    @Order(8)
    void aKilledNodeShowsAndThenThePageSaysThatItIsDisconnected() {
        PROCESSES.getLast().destroyForcibly();

        browser.see("[data-node=box] header", "Unreachable");
        browser.see(".notice", "box is unreachable");
        browser.open(page, "jobs");
        browser.see(".problem", "The jobs of box are missing");

        PROCESSES.getFirst().destroyForcibly();
        browser.see(".disconnected", "Disconnected");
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

    private static String submit(String id, ProofRequest request) {
        return ProvingEngineGrpc.newBlockingStub(client.channel())
                .submitProof(EngineClient.message(request).toBuilder()
                        .setRequestId(id)
                        .build())
                .getJobId();
    }

    private static AwaitProofResponse await(String job) {
        return ProvingEngineGrpc.newBlockingStub(client.channel())
                .awaitProof(AwaitProofRequest.newBuilder().setJobId(job).build());
    }

    private static void serve(String name, String... flags) throws IOException {
        ProcessBuilder node = ChildJvm.sluice(Cli.words(
                "serve",
                List.of(flags),
                "--name=" + name,
                "--bind=127.0.0.1:0",
                "--listen=127.0.0.1:0",
                "--data-dir=" + folder.resolve(name),
                "--params=" + Cli.parameters(WINDOW.toString()),
                "--allow-test-params",
                "--backend=cpu",
                "--set=jobs.disk-reserve=0",
                "--set=protocol.silence=20s",
                "--set=gpu.batch=1",
                "--set=gpu.circuits=[" + WINDOW + "]"));
        node.command().add(1, "-XX:TieredStopAtLevel=1");
        PROCESSES.add(node.redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile())
                .start());
    }

    /** Waits for a line of a node's log, and returns the pattern's group. */
    private static String logged(String name, String regex) throws IOException {
        Path log = folder.resolve(name + ".log");
        eventually(() -> assertThat(Files.readString(log)).containsPattern(regex));
        return Pattern.compile(regex)
                .matcher(Files.readString(log))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
