package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gpu.Rig.await;
import static sluice.gpu.Rig.proved;
import static sluice.gpu.ToyCircuits.POREP;
import static sluice.gpu.ToyCircuits.WINNING;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sluice.actors.NodeRuntime;
import sluice.actors.model.Mode;
import sluice.actors.model.Role;
import sluice.actors.protocol.Message.Presence;
import sluice.groth16.prover.DeviceFaultException;

/** No wait lasts for ever, no failure goes unread, and a hedge comes back by itself. */
class DeviceFaultsTest extends RigTest {
    private static final GpuSettings IMPATIENT = GpuSettings.defaults().withWatchdog(Duration.ofSeconds(2));

    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @AfterEach
    void letGo() {
        release.complete(null);
    }

    @Test
    void aLoadThatHangsInAFileIsTheReasonAndCostsOnlyTime() {
        NodeRuntime box = rig.runtime("box");
        rig.gateway(box);
        rig.synth(box, 1);
        rig.gpu(box, "gpu0", Rig.ROOMY, IMPATIENT);
        rig.start();
        rig.samples.onOpen = _ -> release.join();

        var job = rig.submit(POREP, 1);

        assertThat(fault()).startsWith("box/gpu0: a slice of loading " + POREP + " has not ended after");
        rig.samples.onOpen = _ -> {};
        rig.gpu(rig.runtime("successor"), "gpu0", Rig.ROOMY, GpuSettings.defaults());
        rig.start();
        proved(job);
    }

    @Test
    void workOnTheHostHasADeadlineAndDelaysNoWinningPost() {
        rig.oneBox(Rig.ROOMY, IMPATIENT);
        rig.samples.onShape = _ -> release.join();

        var job = rig.submit(POREP, 1);
        proved(rig.submit(WINNING, 1));

        assertThat(fault()).isEqualTo("box/gpu0: reading the shape of " + POREP + " has not ended after 10000 ms");
        assertThat(job).isNotDone();
    }

    @Test
    void anExceptionWhileLookingAtTheFilesIsNotLost() {
        rig.oneBox();

        rig.samples.onKeyId = _ -> {
            throw new IllegalStateException("planted");
        };

        assertThat(fault()).contains("planted");
    }

    @Test
    void anExceptionOnTheActorEndsTheProcess() {
        rig.oneBox();

        rig.link = (to, message) -> {
            if (message instanceof Presence presence && presence.role() == Role.GPU) {
                throw new IllegalStateException("planted");
            }
            to.tell(message);
        };

        assertThat(fault()).contains("planted");
        assertThat(rig.gpu().offer().mode()).isEqualTo(Mode.SET_ASIDE);
    }

    @Test
    void aHedgeComesBackAfterEachFaultAndFreesWhatItHeld() {
        List<TestCard> cards = new CopyOnWriteArrayList<>();
        NodeRuntime box = rig.oneBoxWith(runtime -> GpuWorker.renewing(
                runtime,
                "hedge",
                () -> {
                    var card = new TestCard(Rig.ROOMY);
                    // The first is wrong from its start.
                    card.lies = _ -> cards.getFirst().equals(card);
                    cards.add(card);
                    return card;
                },
                rig.samples,
                GpuSettings.defaults().withCircuits(Set.of(WINNING))));
        proved(rig.submit(WINNING, 1));
        assertThat(cards).hasSize(2);

        cards.getLast().onProve = _ -> {
            throw new DeviceFaultException("planted");
        };
        proved(rig.submit(WINNING, 1));

        assertThat(cards).hasSize(3);
        await(
                "the old memory",
                () -> cards.get(1).pins.get() == 0
                        && cards.get(1).deviceMemory().used() == 0);
        assertThat(box.health()).isEmpty();
    }

    private String fault() {
        await("the fault", () -> !rig.faults.isEmpty());
        assertThat(rig.faults).hasSize(1);
        return rig.faults.getFirst();
    }
}
