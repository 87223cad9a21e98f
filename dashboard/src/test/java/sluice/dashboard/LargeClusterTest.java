package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.openqa.selenium.Keys;
import sluice.simulator.world.Rehearsal.Shape;

/** 200 nodes and 10,000 jobs, in Chromium. The page stays quick because what it fetches and draws does not grow. */
@Timeout(900)
class LargeClusterTest {
    static final Shape LARGE = new Shape(4, 175, 20, 1_000, 100, 700, 5);

    private static final long MOST_ELEMENTS = 3_000;
    private static final long MOST_BYTES = 250_000;

    @Tag("slow")
    @Test
    void everyViewStaysSmallAndAnyNodeOrJobCanBeFound() throws IOException {
        try (var browser = new Browser();
                var cluster = new SimulatedCluster(LARGE)) {
            cluster.world.submit(10_000);
            cluster.run(28);
            cluster.world.kill("gpu77");
            cluster.run(7);

            browser.open(cluster.address(), "flow");
            browser.see(".totals", "199/200 nodes");
            browser.see("#bottleneck", "Proving is the bottleneck");
            browser.seeCount(".chart canvas", 3);
            assertSmall(browser);

            browser.press("nav a[href='#/actors']", Keys.ENTER);
            browser.see(".toolbar + .node header", "gpu77", "Unreachable");
            assertSmall(browser);
            browser.press("input[name=q]", "gpu174");
            browser.seeCount(".node", 1);

            browser.press("nav a[href='#/gpus']", Keys.ENTER);
            browser.see(".pager", "1–8 of 175 nodes");
            assertSmall(browser);

            browser.press("nav a[href='#/jobs']", Keys.ENTER);
            browser.see(".pager", "10,000 jobs");
            assertSmall(browser);
            browser.press("input[name=miner]", "f01003");
            browser.see(".pager", "2,000 jobs");
            browser.press("input[name=q]", "job000003");
            browser.seeCount(".jobs tbody tr", 1);
            browser.press(".jobs a", Keys.ENTER);
            browser.seeCount("dialog .cells .done", 10);

            assertThat(browser.errors()).isEmpty();
        }
    }

    private static void assertSmall(Browser browser) {
        assertThat((Long) browser.run("return document.querySelectorAll('*').length"))
                .isLessThan(MOST_ELEMENTS);
        assertThat((Long) browser.run("""
                const sizes = performance.getEntriesByType('resource').map(entry => entry.decodedBodySize);
                performance.clearResourceTimings();
                return Math.max(...sizes);
                """)).isBetween(1L, MOST_BYTES);
    }
}
