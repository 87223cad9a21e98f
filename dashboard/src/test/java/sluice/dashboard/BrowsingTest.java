package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import sluice.actors.model.Mode;

/** Finding things on the page and keeping one's place there, in Chromium. */
class BrowsingTest extends PageFixture {
    @Test
    void aSearchFindsAPostsSectorAMinerARoleAndAWorker() {
        String post = cluster.endPost(2345, List.of(6L, 600L), List.of());
        cluster.run(1);

        for (String text : List.of("600", "f02345")) {
            open("jobs?q=");
            browser.seeCount(".jobs tbody tr", 40);
            browser.press("[name=q]", Keys.chord(Keys.CONTROL, "a"), text);
            browser.seeCount(".jobs tbody tr", 1);
            browser.seeCount("[data-job=" + post + "]", 1);
        }
        open("jobs?q=6");
        browser.see(".pager", "2 jobs");
        browser.see(".jobs", "porep-1001-6", post);
        open("jobs?q=gpu1/gpu");
        browser.see(".jobs", "porep-1000-0");

        open("actors?q=coordinator");
        browser.seeCount(".node", 1);
        browser.see(".kind", "Coordinator");
        open("actors?q=gpu1/gpu");
        browser.see(".toolbar + .node h2", "gpu1");
    }

    @Test
    void sealingShowsItsCreditsAndARowOfTenPartitions() {
        open("flow");
        browser.see(".link", "Device slots", "WindowPoSt0 / 4", "Sealing16 / 16");
        open("gpus");
        browser.see("[data-node=gpu0] .credits", "Sealing8 / 8");
        open("actors?node=gpu0&path=/user/site/gpu");
        browser.see("dialog .credits", "Sealing8 / 8");
        browser.seeCount("dialog tbody tr", 8);

        open("jobs?q=porep-1000-0");
        browser.see(".jobs tbody tr", "PoRep 32g", "f01000", "Completed", "took");
        browser.seeCount(".jobs tbody .cell.done", 10);
        open("jobs?state=running");
        browser.see(".jobs tbody .cell.proving", "P");
    }

    @Test
    void theFocusStaysWithACardThatMoves() {
        open("actors");
        browser.press("[data-node=synth0] a", Keys.SHIFT);
        cluster.world.crash("synth0", 10_000);
        cluster.run(8);
        browser.see(".toolbar + .node h2", "synth0");
        browser.expect("document.activeElement.closest('.node')?.dataset.node", "synth0");

        cluster.run(5);
        browser.see(".node:last-of-type h2", "synth0");
        browser.expect("document.activeElement.closest('.node')?.dataset.node", "synth0");

        browser.press("[aria-label='Cordon gpu0']", Keys.SHIFT);
        cluster.world.put("gpu0", Mode.CORDONED);
        cluster.run(1);
        browser.see("[data-node=gpu0] header", "Cordoned");
        browser.expect("document.activeElement.ariaLabel", "Drain gpu0");
    }

    @Test
    void aTimelineShowsWhereItsDataBeginsWhateverTheAddressSays() {
        open("gpus?seconds=soon&offset=-3");

        browser.seeCount(".track .phase.unknown", 2);
        browser.see(".axis", "−60 s");
        browser.see(".pager", "2 nodes");

        open("actors?offset=900");
        browser.seeCount(".node", 5);
        browser.expect("location.hash", "#/actors?offset=0");
    }

    @Test
    void circuitsThatADeviceDoesNotServeAreOneLine() {
        open("gpus");

        browser.see("[data-node=gpu0] .refusals:not([open]) summary", "18 circuits not served");
        assertThat(browser.texts(".device .problem")).isEmpty();
    }

    @Test
    void aPhoneShowsTheCountsAndNeverScrollsSideways() {
        browser.resize(390, 800);
        cluster.endPost(2345, List.of(6L), List.of(6L));
        cluster.world.kill("gpu1");
        cluster.run(12);
        for (var view :
                Map.of("flow", ".chart", "gpus", ".device", "jobs", ".jobs").entrySet()) {
            open(view.getKey());
            browser.see(view.getValue(), "");
            assertFits(view.getKey());
        }
        open("jobs?job=job000000");
        browser.see("dialog .attempts", "Proved");
        assertFits("a job");

        open("actors?all=yes");
        browser.press("[data-path='/user/site/gateway'] a", Keys.ENTER);
        browser.see("dialog tbody", "porep-32g");
        assertFits("an actor");
        browser.press("dialog button", Keys.ESCAPE);
        browser.seeCount("dialog", 0);
        assertFits("actors");
    }

    @Test
    void aReloadAndBackKeepThePlaceAndAClosedSheetLeavesNoStepBack() {
        open("flow");
        browser.press("nav a[href='#/jobs']", Keys.ENTER);
        browser.seeCount(".jobs tbody tr", 40);
        browser.run("scrollTo({top: 400, behavior: 'instant'})");
        browser.reload();
        browser.expect("scrollY", 400L);

        browser.run("scrollTo({top: 900, behavior: 'instant'}); document.querySelector('.brand').click()");
        browser.seeCount("#bottleneck", 1);
        browser.run("history.back()");
        browser.expect("scrollY", 900L);

        browser.press("[data-job=job000030] a", Keys.ENTER);
        browser.seeCount("dialog[open]", 1);
        browser.reload();
        browser.press("dialog[open] button", Keys.ESCAPE);
        browser.expect("location.hash", "#/jobs");
        browser.run("history.back()");
        browser.seeCount("#bottleneck", 1);
    }

    /** Neither the page, nor a sheet, nor a card, nor an actor's name is wider than its room. */
    private static void assertFits(String what) {
        assertThat(browser.run("""
                return [...document.querySelectorAll('html, dialog article, .card, .branch')]
                  .filter(box => box.scrollWidth > box.clientWidth)
                  .map(box => box.cloneNode().outerHTML)
                  .join();
                """)).as(what).isEqualTo("");
        assertThat(browser.run("return document.querySelector('.totals').checkVisibility()"))
                .isEqualTo(true);
    }
}
