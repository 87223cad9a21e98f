package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Usage;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.ChainReport.Deadline.State;

/** The views that are by miner, Deadlines and Usage, in Chromium. */
class MinersTest extends PageFixture {
    private static final long MINUTE = 60_000;

    private void follow(long challengeIn, boolean overdue, String fault) {
        long challenge = cluster.world.now() + challengeIn;
        var deadline = new ChainReport.Deadline(
                3,
                180,
                challenge,
                challenge + 10 * MINUTE,
                challenge + 40 * MINUTE,
                List.of(0),
                List.of(),
                List.of(),
                List.of(1),
                overdue,
                false,
                false,
                overdue ? State.NO_REQUEST : State.TO_COME);
        var wrong =
                new ChainReport.WrongSector("6", ProofKind.WINDOW_POST, cluster.world.now(), "<b>no such</b> sector");
        var audit = new ChainReport.Audit(12, 0, 1, List.of(wrong));
        cluster.chain = new ChainReport(
                List.of(new ChainReport.Miner("f01000", "wpost-32g", 150L, fault, List.of(deadline), audit)),
                List.of());
        cluster.run(1);
    }

    @Test
    void aRestartIsCalledSafeOnlyWhileTheChainIsKnownAndNothingIsOwed() {
        open("flow");
        browser.see("nav", "Usage");
        assertThat(browser.texts("nav a")).doesNotContain("Deadlines");

        follow(12 * MINUTE, false, "");
        browser.press("nav a[href='#/deadlines']", Keys.ENTER);
        browser.see(".deadlines h2", "A restart is safe for 11 min");
        browser.see(".deadlines", "f01000", "To come", "<b>no such</b> sector");

        follow(-16 * MINUTE, true, "");
        browser.see(".deadlines h2", "A restart is not safe now");
        browser.see(".deadlines tbody tr", "No request");
        browser.see(".alerts", "No WindowPoSt request has come for deadline 3 of f01000");

        follow(12 * MINUTE, false, "lotus:1234 is 5 minutes behind");
        browser.see(".deadlines h2", "is unknown");
        browser.see(".deadlines", "Stale: lotus:1234 is 5 minutes behind", "Unknown");
        browser.resize(390, 800);
        browser.expect("document.documentElement.scrollWidth <= innerWidth", true);
    }

    @Test
    void usageAddsUpTheGatewaysAndIsNotExportedWithoutOne() throws IOException {
        cluster.close();
        cluster = new SimulatedCluster(shape(2));
        LocalDate today = LocalDate.ofInstant(Instant.ofEpochMilli(cluster.world.now()), ZoneOffset.UTC);
        cluster.usage = List.of(
                new Usage(today.toString(), "f01000", ProofKind.POREP, 7, 1, 38_500),
                new Usage(today.minusDays(3).toString(), "f02000", ProofKind.WINDOW_POST, 48, 0, 140_000));
        cluster.run(2);

        open("usage");
        browser.see(".usage tbody tr", "Total", "110", "357");
        browser.run("URL.createObjectURL = blob => (blob.text().then(text => window.saved = text), '#/usage');"
                + " HTMLAnchorElement.prototype.click = () => {}");
        browser.press("[name=miner]", "f01000");
        browser.see(".usage tbody tr", "Total", "14", "77");
        browser.press(".pager button", Keys.ENTER);
        browser.expect("window.saved", "miner,kind,proofs,failures,card_seconds\nf01000,porep,14,2,77.000\n");

        cluster.world.kill("gateway1");
        cluster.run(12);
        browser.see(".problem", "The usage of gateway1 is missing");
        browser.press(".pager button", Keys.ENTER);
        browser.see(".problem", "Nothing was saved: the usage of gateway1 is missing");
        browser.press("[name=miner]", "x");
        browser.see(".empty", "not a miner id");
    }
}
