package sluice.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.dashboard.Browser;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;

/** The page in Chromium while real nodes go away and come back. */
@Tag("slow")
@Timeout(900)
class OutageTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final String BIND = "--bind=127.0.0.1:0";

    @TempDir
    Path folder;

    @Test
    void aNodeThatIsKilledInMidJobStartsAgainAndOwnsUpToWhatWasLost() throws IOException {
        try (var browser = new Browser();
                var nodes = new LiveNodes(folder, WINDOW.toString())) {
            nodes.serve("solo", "--http=127.0.0.1:0");
            URI page = nodes.page("solo");
            ProofRequest faulty = Fixtures.create(WINDOW, 5000);
            ((Payload.Entries) faulty.payload()).entries().getFirst()[Long.BYTES] ^= 1;
            nodes.await("solo", nodes.submit("solo", "faulty", faulty));
            browser.open(page, "jobs");
            browser.see(".alerts", "PoSt failed");
            String job = nodes.submit(
                    "solo", "cut-short", Fixtures.create(RegisteredProof.usual(WINDOW), 5, 10 * WINDOW.sectors()));
            browser.open(page, "jobs?job=" + job);
            browser.see(".alerts", "PoSt failed");
            browser.see("dialog .cells .proving", "P");

            nodes.kill("solo");
            browser.see("dialog .caveat", "Disconnected");
            browser.see("dialog .facts", "Unknown");
            browser.run("""
                    window.seen = new Set();
                    new MutationObserver(() => {
                      seen.add(document.querySelector('.link-state').textContent);
                      if (document.body.textContent.includes('No jobs yet')) seen.add('no jobs');
                      if (!document.querySelector('.alerts')?.textContent.includes('PoSt failed')) seen.add('no alert');
                    }).observe(document.body, { childList: true, characterData: true, subtree: true });
                    """);
            nodes.serve("solo", "--http=127.0.0.1:" + page.getPort());

            browser.see("dialog .facts", "Completed");
            browser.see(".link-state", "Live");
            assertThat(browser.run("return [...seen].join()"))
                    .asString()
                    .contains("Starting")
                    .doesNotContain("no jobs", "no alert");
            browser.see("dialog .attempts tr", "try 1", "Gateway lost");
            assertThat(browser.texts("dialog .attempts .badge"))
                    .allMatch(outcome -> outcome.matches(".(Proved|Gateway lost)"));
            browser.open(page, "gpus?seconds=900");
            browser.seeCount(".track .phase.unknown", 1);
            assertThat(browser.errors()).isEmpty();
        }
    }

    /** The hub synthesises WinningPoSt for itself, which must not pass for the stage. */
    @Test
    void whenTheOnlySynthesisNodeIsStoppedThatStageIsDown() throws IOException {
        try (var browser = new Browser();
                var nodes = new LiveNodes(folder, WINDOW.toString(), "winning-2k")) {
            nodes.serve("hub", BIND, "--http=127.0.0.1:0", "--roles=gateway,coordinator,gpu");
            nodes.serve("maker", BIND, "--http=off", "--roles=synth", "--set=synthesis.threads=3", nodes.join("hub"));
            URI page = nodes.page("hub");
            browser.open(page, "actors");
            browser.see("[data-node=maker] header", "Up", "Synth");
            browser.see("[data-node=hub] .kind", "SynthesisWorker");
            assertThat(browser.texts("[data-node=hub] header")).noneMatch(roles -> roles.contains("Synth"));
            browser.open(page, "flow");
            browser.see("#bottleneck", "The cluster is idle");
            browser.see(".stage", "Synthesis", "3 threads");
            browser.see(".link", "Device slots", "WinningPoSt0 / 4");

            nodes.stop("maker");
            browser.see("#bottleneck", "Synthesis has stopped");
            browser.see(".stage.down", "Synthesis", "none in service");
            browser.see(".link", "Synthesis credits", "WinningPoSt0 / 0", "WindowPoSt0 / 0");
            browser.see(".totals", "1/1 node, 1 stopped");
            browser.see(".alerts", "wpost-2k cannot be proved");
            assertThat(browser.errors()).isEmpty();
        }
    }
}
