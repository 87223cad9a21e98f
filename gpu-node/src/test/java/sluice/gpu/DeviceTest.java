package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gpu.Rig.await;
import static sluice.gpu.Rig.failure;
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
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.model.Mode;

/** Residency under budgets, and devices that go wrong. */
class DeviceTest extends RigTest {
    @Test
    void testsItselfAndWarmsWinningPostBeforeItIsReady() {
        TestCard card = rig.oneBox(Rig.ROOMY, GpuSettings.defaults().withKeep(Set.of(SNAP)));

        assertThat(card.events)
                .containsExactly(
                        "load sample 0",
                        "prove sample 2",
                        "load " + WINNING + " 100",
                        "prove " + WINNING + " 1",
                        "load " + SNAP + " 100");
        assertThat(rig.admin().evict(SNAP).join().getFirst().error()).contains("kept");
    }

    @Test
    void evictsTheLeastRecentlyUsedAndNeverWinningPost() {
        rig.oneBox(3 * RESIDENT, GpuSettings.defaults());

        List.of(POREP, SNAP, POREP, WINDOW).forEach(circuit -> proved(rig.submit(circuit, 1)));

        assertThat(rig.resident()).containsExactlyInAnyOrder(WINNING, POREP, WINDOW);
    }

    @Test
    void streamsWhatTheDeviceCannotHold() {
        TestCard card = rig.oneBox(RESIDENT + 2 * LEAST, GpuSettings.defaults());

        proved(rig.submit(POREP, 1));

        assertThat(card.events).contains("load " + POREP + " 40");
    }

    @Test
    void aCircuitThatCanNeverFitTheDeviceFailsItsJob() {
        rig.oneBox(RESIDENT + LEAST / 2, GpuSettings.defaults());

        assertThat(failure(Cause.UNSERVED, rig.submit(POREP, 2)))
                .contains("needs at least 20 MiB of device memory, and the budget leaves 10 MiB");
        proved(rig.submit(WINNING, 1));
        rig.awaitIdle();
    }

    @Test
    void missingParametersFailAJobUntilTheyArrive() throws IOException {
        Path file = rig.samples.file(WINDOW);
        Path away = Files.move(file, file.resolveSibling("away"));
        try {
            rig.oneBox();
            assertThat(failure(Cause.UNSERVED, rig.submit(WINDOW, 1)))
                    .isEqualTo("box/gpu0 cannot prove " + WINDOW + ": " + file + " is missing");
            assertThat(rig.admin().preload(WINDOW).join().getFirst().error()).contains("is missing");
        } finally {
            Files.move(away, file);
        }

        await("the file to be noticed", () -> rig.gpu().offer().circuits().containsKey(WINDOW));
        proved(rig.submit(WINDOW, 1));
    }

    @Test
    void preloadsAndEvictsOnRequest() {
        rig.oneBox();

        assertThat(rig.admin().preload(POREP).join().getFirst().changed()).isTrue();
        assertThat(rig.admin().preload(POREP).join().getFirst().changed()).isFalse();
        assertThat(rig.admin().evict(POREP).join().getFirst().bytes()).isEqualTo(RESIDENT);
        assertThat(rig.admin().evict(POREP).join().getFirst().changed()).isFalse();
        assertThat(rig.resident()).containsExactly(WINNING);
    }

    @Test
    void aSharedCardGetsSmallerPlansAndItsMemoryBack() {
        TestCard card = rig.oneBox(Rig.ROOMY, GpuSettings.defaults().withIdleRelease(Duration.ofMillis(100)));
        card.available = 70 << 20;
        card.onProve = _ -> card.available = 45 << 20;

        proved(rig.submit(POREP, 1));

        assertThat(card.events).containsSubsequence("load " + POREP + " 60", "load " + POREP + " 40");
        await("the release", () -> rig.resident().equals(List.of(WINNING)));
    }

    @Test
    void aCardThatIsFullForAWhileCostsOnlyTime() {
        TestCard card = rig.oneBox();
        card.available = 0;
        var job = rig.submit(POREP, 1);
        await(
                "a second attempt",
                () -> rig.gpu().held().stream().anyMatch(held -> held.attempt().number() > 0));

        card.available = Long.MAX_VALUE;

        proved(job);
    }

    @Test
    void theWatchdogEndsAHungDevice() {
        TestCard card = rig.oneBox(Rig.ROOMY, GpuSettings.defaults().withWatchdog(Duration.ofSeconds(2)));
        var release = new CompletableFuture<Void>();
        card.onProve = _ -> release.join();

        var job = rig.submit(POREP, 1);

        await("the fault", () -> !rig.faults.isEmpty());
        assertThat(rig.faults).singleElement().asString().contains("a slice of work has not ended");
        assertThat(rig.gpu().offer().mode()).isEqualTo(Mode.SET_ASIDE);
        assertThat(job).isNotDone();
        release.complete(null);
    }

    @Test
    void aDeviceThatTurnsWrongFailsItsKnownAnswerTest() {
        TestCard card = rig.oneBox();
        card.lies = _ -> true;

        var _ = rig.submit(POREP, 1);

        await("the fault", () -> !rig.faults.isEmpty());
        assertThat(rig.faults).containsExactly("box/gpu0: test card failed the known-answer test");
    }
}
