package sluice.dashboard;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Signing in and giving orders that go wrong, in Chromium. Those that are carried out need real nodes. */
class OrdersTest extends PageFixture {
    @Test
    void aCancelNamesItsJobAndSaysThatItCameTooLate() {
        open("jobs?job=job000044");
        browser.press("[aria-label='Cancel job porep-1004-44']", Keys.ENTER);
        browser.see(".prompt h2", "Cancel job porep-1004-44?");
        browser.expect("document.activeElement.name", "token");
        browser.press("[name=token]", SimulatedCluster.TOKEN, Keys.ENTER);

        browser.see(".prompt .problem", "had already ended");
    }

    @Test
    void anOrderThatIsNeverAnsweredAndATraceThatFailsAreTold() {
        cluster.frozen = true;
        open("jobs?job=job000044");
        browser.run("const usual = AbortSignal.timeout; AbortSignal.timeout = millis =>"
                + " millis == 30000 ? (window.deadline = new AbortController()).signal : usual(millis)");
        browser.press("[aria-label='Cancel job porep-1004-44']", Keys.ENTER);
        browser.press("[name=token]", SimulatedCluster.TOKEN, Keys.ENTER);
        browser.see(".prompt", "Waiting for the answer");
        cut("api/nodes");
        browser.see(".prompt .problem", "The node has fallen silent");
        browser.run("deadline.abort()");
        browser.see(".prompt .problem", "No answer came");

        browser.press(".prompt button", Keys.ESCAPE);
        browser.press(".sheet button", Keys.ESCAPE);
        browser.seeCount("dialog", 0);
        cut("api/trace");
        browser.press(".top [title*=Perfetto]", Keys.ENTER);
        browser.see(".news", "No trace was saved");
    }

    @Test
    void offLoopbackThePageAsksForATokenAndTheOneThatReadsGivesNoOrder() throws IOException {
        try (var open = new SimulatedCluster(shape(1), "0.0.0.0")) {
            browser.open(
                    URI.create("http://%s:%d/"
                            .formatted(Browser.ELSEWHERE, open.address().getPort())),
                    "actors");
            browser.see(".link-state", "Not signed in");
            browser.press(".sign-in [name=token]", "wrong", Keys.ENTER);
            browser.see(".sign-in .problem", "not this node's token");
            browser.press(
                    ".sign-in [name=token]", Keys.chord(Keys.CONTROL, "a"), SimulatedCluster.READ_TOKEN, Keys.ENTER);
            browser.seeCount(".node", 5);

            browser.reload();
            browser.press("[aria-label='Drain gpu0']", Keys.ENTER);
            browser.press(".prompt [type=submit]", Keys.ENTER);
            browser.see(".prompt .problem", "only reads");
            browser.seeCount(".prompt [name=token]", 1);
        }
    }
}
