package sluice.actors.attempts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Credits;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Role;
import sluice.actors.protocol.Message.Stopped;

class CoverageTest extends TrackerRig {
    private Optional<String> why(String circuit) {
        return tracker.whyUnprovable(circuit, CLASSES.get(circuit), KEY, now);
    }

    @Test
    void followsAClusterFromItsStartToItsStop() {
        assertThat(why(WINDOW)).contains("no GPU worker has been heard from");
        start("card", "box", Role.GPU, Offer.STARTING);
        assertThat(why(WINDOW)).contains("card is starting");
        change("card", _ -> offer(KEY, false));
        assertThat(why(WINDOW)).contains("no synthesis can feed card");
        synths("synth");
        assertThat(why(WINDOW)).isEmpty();
        assertThat(tracker.offered()).isEqualTo(CLASSES);

        change("synth", offer -> offer.in(Mode.CORDONED, ""));
        assertThat(why(WINDOW)).contains("no synthesis can feed card: synth is cordoned");
        assertThat(why(WINNING)).isEmpty();
        change("card", offer -> offer.in(Mode.DRAINED, ""));
        assertThat(why(WINNING)).contains("card is drained");
        change("card", offer -> offer.in(Mode.SET_ASIDE, "it lied"));
        assertThat(why(WINNING)).contains("card is set aside, since it lied");

        speaking.remove("card");
        pass(TIMING.silence() + TIMING.tick());
        assertThat(why(WINNING)).contains("card is not answering");
        tracker.receive(new Stopped("box"), now);
        assertThat(why(WINNING)).contains("card was stopped");
    }

    @Test
    void givesEachDevicesReasonAndFailsAJobOnlyOnceAllHaveDecided() {
        synths("synth");
        start("small", "a", Role.GPU, without(Set.of(), Map.of(WINDOW, "it does not fit")));
        start("stale", "b", Role.GPU, offer("another key", false));
        start("slow", "c", Role.GPU, without(Set.of(WINDOW), Map.of()));
        String job = submit(WINDOW);
        pass(10_000);

        assertThat(why(WINDOW))
                .contains("slow is still working out whether it fits; small cannot prove wpost: it does not fit;"
                        + " stale cannot prove wpost: its parameters do not match the gateway's verifying key");
        assertThat(why(POREP))
                .contains("stale cannot prove porep: its parameters do not match the gateway's verifying key");
        assertThat(conclusions).isEmpty();

        change("slow", _ -> without(Set.of(), Map.of()));
        pass(TIMING.tick());

        assertThat(conclusions)
                .containsEntry(
                        job,
                        new Conclusion.Failed(Diagnosis.Cause.UNSERVED, "small cannot prove wpost: it does not fit"));
    }

    @Test
    void synthesisWithNoBuffersFeedsOnlyTheDeviceInItsProcess() {
        start("card", "a", Role.GPU, offer(KEY, false));
        start("far", "b", Role.SYNTH, offer("", true));
        assertThat(why(WINDOW)).contains("no synthesis can feed card");

        start("near", "a", Role.SYNTH, offer("", true));
        assertThat(why(WINDOW)).isEmpty();
    }

    @Test
    void synthesisFeedsNoClassForWhichItHasNoSlots() {
        gpus("card");
        Offer all = offer("", false);
        start(
                "synth",
                "s",
                Role.SYNTH,
                Offer.serving(new Credits(1, 0, 1), all.circuits(), CLASSES, Set.of(), Set.of(), Map.of()));

        assertThat(why(WINDOW)).contains("no synthesis can feed card: synth has no slots for this kind of work");
        assertThat(why(POREP)).isEmpty();
    }

    @Test
    void onlyItsOwnHedgeCountsWhateverItIsCalled() {
        synths("synth");
        start("other/cpu", "other", Role.GPU, offer(KEY, false, WINNING).asHedge());
        assertThat(why(WINNING)).isPresent();

        start("gateway/cpu", "gateway", Role.GPU, offer(KEY, false, WINNING).asHedge());
        assertThat(why(WINNING)).isEmpty();
        assertThat(why(WINDOW)).isPresent();

        start("box/hedge", "box", Role.GPU, offer(KEY, false));
        assertThat(why(WINDOW)).isEmpty();
    }

    private static Offer without(Set<String> pending, Map<String, String> refusals) {
        return Offer.serving(Credits.NONE, Map.of(), Map.of(), Set.of(), pending, refusals);
    }
}
