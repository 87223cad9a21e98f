package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static sluice.gpu.Rig.await;
import static sluice.gpu.Rig.proved;
import static sluice.gpu.TestCard.LEAST;
import static sluice.gpu.TestCard.RESIDENT;
import static sluice.gpu.ToyCircuits.POREP;
import static sluice.gpu.ToyCircuits.SNAP;
import static sluice.gpu.ToyCircuits.WINDOW;
import static sluice.gpu.ToyCircuits.WINNING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Credits;
import sluice.actors.model.Offer;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.groth16.SluiceException;

/** A worker offers what it can prove, and nothing else, before any job asks. */
class OfferTest extends RigTest {
    @Test
    void refusesWhatDoesNotFitBesideTheKeptCircuitsAsAnAssessmentSays() {
        GpuSettings settings = GpuSettings.defaults().withKeep(Set.of(SNAP));
        long budget = 2 * RESIDENT + LEAST / 2;
        TestCard card = rig.oneBox(budget, settings);

        Offer offer = rig.gpu().offer();
        assertThat(offer.circuits()).containsOnlyKeys(WINNING, SNAP);
        assertThat(offer.refusals().get(WINDOW))
                .isEqualTo("it needs at least 20 MiB of device memory, and the budget leaves 10 MiB"
                        + " beside the circuits that are kept");
        Assessment doctor =
                Assessment.of(rig.samples, settings, budget, name -> card.footprint(rig.samples.shape(name)));
        assertThat(doctor.refusals()).isEqualTo(offer.refusals());
        assertThat(doctor.fitting().keySet()).isEqualTo(offer.circuits().keySet());
    }

    @Test
    void refusesWhatTheHostBudgetCannotHold() {
        rig.oneBox(RESIDENT + LEAST, GpuSettings.defaults().withHostBytes(LEAST));

        assertThat(rig.gpu().offer().circuits()).containsOnlyKeys(WINNING);
        assertThat(rig.gpu().offer().refusals().get(POREP)).contains("needs 80 MiB of host memory");
    }

    @Test
    void refusesWhatHasNoSlot() {
        rig.oneBox(Rig.ROOMY, GpuSettings.defaults().withSlots(new Credits(1, 1, 1), 1));

        assertThat(rig.gpu().offer().circuits()).isEmpty();
        assertThat(rig.gpu().offer().refusals().get(WINDOW)).contains("the budget for witnesses");
    }

    @Test
    void servesWinningPostWhileAShapeIsRecordedAndItsJobWaitsThoughAnotherCardRefuses() {
        var recorded = new CompletableFuture<Void>();
        var box = rig.runtime("box");
        rig.gateway(box);
        rig.synth(box, 2);
        rig.gpu(box, "display", RESIDENT, GpuSettings.defaults());
        rig.start();
        var other = rig.runtime("other");
        rig.samples.onShape = circuit -> {
            if (!circuit.equals(WINNING)) {
                recorded.join();
            }
        };
        TestCard card = rig.gpu(other, "gpu0", Rig.ROOMY, GpuSettings.defaults());
        rig.startUnready();
        await("WinningPoSt", () -> offerOf("other/gpu0").circuits().containsKey(WINNING));
        assertThat(card.events).contains("prove " + WINNING + " 1");
        assertThat(offerOf("other/gpu0").pending()).containsExactlyInAnyOrder(WINDOW, POREP, SNAP);
        assertThat(offerOf("box/display").refusals()).containsKey(WINDOW);

        var preloaded = rig.admin().preload(POREP);
        var window = rig.submit(WINDOW, 1);
        int surveys = rig.samples.keysRead.get();
        await("many ticks", () -> rig.samples.keysRead.get() > surveys + 32);
        proved(rig.submit(WINNING, 1));
        assertThat(window).isNotDone();

        recorded.complete(null);
        proved(window);
        assertThat(preloaded.join())
                .extracting(ControlResult::worker, ControlResult::error)
                .containsExactly(tuple("other/gpu0", ""));
    }

    @Test
    void noticesFilesGoAndComeWhileItIsBusy() throws IOException {
        TestCard card = rig.oneBox();
        card.spinning = POREP;
        var sealing = rig.submit(POREP, 2);
        await("the proof to start", () -> card.events.stream().anyMatch(event -> event.startsWith("prove " + POREP)));

        Path file = rig.samples.file(WINDOW);
        Path away = Files.move(file, file.resolveSibling("away"));
        try {
            await("the refusal", () -> rig.gpu().offer().refusals().containsKey(WINDOW));
            assertThat(rig.gpu().offer().circuits()).containsOnlyKeys(WINNING, POREP, SNAP);
        } finally {
            Files.copy(away, file);
            Files.delete(away);
        }
        await("the new file", () -> rig.gpu().offer().pending().contains(WINDOW));
        var window = rig.submit(WINDOW, 1);
        proved(rig.submit(WINNING, 1));
        assertThat(sealing).isNotDone();

        card.spinning = "";
        proved(sealing);
        proved(window);
    }

    @Test
    void aCircuitThatFailedToLoadIsOfferedAgainOnlyOnceItHasLoaded() {
        var tries = new AtomicInteger();
        try (var warnings = new Warnings()) {
            rig.oneBox();
            rig.samples.onOpen = _ -> {
                tries.incrementAndGet();
                throw new SluiceException("the disk failed");
            };
            assertThat(rig.admin().preload(WINDOW).join().getFirst().error()).isEqualTo("the disk failed");
            await("two more tries", () -> {
                assertThat(rig.gpu().offer().refusals()).containsEntry(WINDOW, "the disk failed");
                return tries.get() >= 3;
            });

            rig.samples.onOpen = _ -> {};
            await("the offer", () -> rig.gpu().offer().circuits().containsKey(WINDOW));
            assertThat(rig.resident()).contains(WINDOW);
            assertThat(warnings.lines()).containsExactly("box/gpu0 cannot prove " + WINDOW + ": the disk failed");
        }
    }

    private Offer offerOf(String name) {
        return rig.statuses(GpuStatus.class).stream()
                .filter(gpu -> gpu.name().equals(name))
                .findFirst()
                .orElseThrow()
                .offer();
    }
}
