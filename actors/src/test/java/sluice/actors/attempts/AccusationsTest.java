package sluice.actors.attempts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.Want;
import sluice.actors.protocol.Message.Blame;
import sluice.actors.protocol.Message.Doubt;
import sluice.actors.protocol.Message.Reprieve;
import sluice.actors.protocol.Message.Stopped;
import sluice.actors.protocol.Status.Running;

class AccusationsTest extends TrackerRig {
    /** One pair spoils a new job's proof, and another then makes it. */
    private void strike(String gpu, String synth, String thenGpu, String thenSynth) {
        String job = submit(POREP);
        wrong(job, gpu, synth);
        right(job, thenGpu, thenSynth);
    }

    private List<String> blamed() {
        return recipients(Blame.class);
    }

    @Test
    void synthesisThatFailsWithTwoSoundCardsIsBlamedAndTheyAreNot() {
        gpus("a", "b");
        synths("liar", "sound");
        strike("a", "liar", "a", "sound");
        assertThat(blamed()).isEmpty();
        assertThat(recipients(Doubt.class)).containsExactly("a");

        strike("b", "liar", "b", "sound");
        assertThat(blamed()).containsExactly("liar");

        // The strike that it shared with the liar is explained, so this is the card's first.
        strike("a", "sound", "b", "sound");
        assertThat(blamed()).containsExactly("liar");
    }

    @Test
    void aBadRequestStrikesNobody() {
        gpus("a", "b");
        synths("x", "y");
        String bad = submit(POREP);
        wrong(bad, "a", "x");
        wrong(bad, "b", "x");
        wrong(bad, "a", "y");
        right(submit(POREP), "a", "x");
        right(submit(POREP), "b", "y");

        assertThat(conclusions.get(bad)).hasFieldOrPropertyWithValue("cause", Diagnosis.Cause.PAIRING);
        assertThat(blamed()).isEmpty();
    }

    @Test
    void twoCardsWithOneDamagedFileAreBlamedAndTheirSynthesisIsNot() {
        gpus("a", "b", "sound");
        synths("x", "y");
        strike("a", "x", "sound", "y");
        strike("b", "x", "sound", "x");
        assertThat(blamed()).isEmpty();

        strike("a", "y", "sound", "y");
        strike("b", "y", "sound", "y");
        assertThat(blamed()).containsExactly("a", "b");
    }

    @Test
    void aStrikeIsForgottenAfterADay() {
        gpus("a", "b");
        synths("x", "y");
        strike("a", "x", "b", "x");
        now += Strikes.MEMORY;
        pass(TIMING.tick());
        strike("a", "y", "b", "y");
        right(submit(POREP), "b", "x");

        assertThat(blamed()).isEmpty();
    }

    @Test
    void aBurstOfWrongWitnessesDoesNotFrameTheCardThatGotThem() {
        gpus("a", "b");
        synths("only");
        List<String> jobs = Stream.generate(() -> submit(POREP)).limit(20).toList();
        jobs.forEach(job -> wrong(job, "a", "only"));
        jobs.forEach(job -> right(job, "b", "only"));
        assertThat(blamed()).isEmpty();

        for (int round = 1; round < Strikes.ROUNDS; round++) {
            strike("a", "only", "b", "only");
        }
        assertThat(blamed()).containsExactly("a");
    }

    @Test
    void aCardAndTheSynthesisThatFeedsOnlyItAreOneSuspect() {
        for (String box : List.of("a", "b")) {
            start(box + "/card", box, Role.GPU, offer(KEY, false));
            start(box + "/synth", box, Role.SYNTH, offer("", true));
        }
        for (int round = 0; round < Strikes.ROUNDS; round++) {
            assertThat(blamed()).isEmpty();
            strike("a/card", "a/synth", "b/card", "b/synth");
        }

        assertThat(blamed()).containsExactly("a/card");
    }

    @Test
    void theOnlyCardForWindowPostIsKeptUntilThereIsAnother() {
        gpus("large");
        start("small", "small", Role.GPU, offer(KEY, false, POREP, WINNING));
        synths("x", "y");
        strike("large", "x", "small", "x");
        strike("large", "y", "small", "y");
        assertThat(blamed()).isEmpty();

        gpus("new");
        right(submit(POREP), "new", "x");
        assertThat(blamed()).containsExactly("large");
    }

    @Test
    void theOnlySynthesisIsNotBlamedWhileItRestarts() {
        gpus("a", "b");
        synths("only");
        strike("a", "only", "a", "only");
        strike("b", "only", "b", "only");
        AttemptId last = giveSums(run(submit(POREP), "a", "only", Stage.PROVING));

        start("only", peer("only").process(), Role.SYNTH, Offer.STARTING);
        tracker.verified(last, new byte[0], 0, now);
        tracker.committed(last, now);

        assertThat(blamed()).isEmpty();
    }

    @Test
    void aCardIsNotBlamedUntilItHasSaidWhetherItProvesWindowPost() {
        Offer small = offer(KEY, false, POREP, WINNING);
        start("small", "small", Role.GPU, small);
        start(
                "liar",
                "liar",
                Role.GPU,
                Offer.serving(small.slots(), small.circuits(), small.classes(), Set.of(), Set.of(WINDOW), Map.of()));
        synths("x", "y");
        strike("liar", "x", "small", "x");
        strike("liar", "y", "small", "y");
        assertThat(blamed()).isEmpty();

        change("liar", _ -> small);
        right(submit(POREP), "small", "x");
        assertThat(blamed()).containsExactly("liar");
    }

    @Test
    void synthesisIsNotBlamedWhileACardThatMayNeedItIsStarting() {
        for (String name : List.of("a", "b")) {
            start(name, name, Role.GPU, offer(KEY, false, POREP));
        }
        start("post", "post", Role.GPU, Offer.STARTING);
        synths("liar");
        start("sound", "sound", Role.SYNTH, offer("", false, POREP));
        strike("a", "liar", "a", "sound");
        strike("b", "liar", "b", "sound");
        assertThat(blamed()).isEmpty();

        speaking.remove("post");
        pass(TIMING.silence() + TIMING.tick());
        right(submit(POREP), "a", "sound");
        assertThat(blamed()).containsExactly("liar");
    }

    @Test
    void twoCardsThatTwoGatewaysSetAsideAtOnceComeBack() {
        gpus("a", "b");
        synths("x");
        change("a", offer -> offer.in(Mode.SET_ASIDE, "one gateway said so"));
        pass(60_000);
        assertThat(recipients(Reprieve.class)).isEmpty();

        change("b", offer -> offer.in(Mode.SET_ASIDE, "another said so"));
        pass(TIMING.tick());
        assertThat(recipients(Reprieve.class)).containsExactly("a", "b");
    }

    @Test
    void aLiarCannotUseUpAWinningPostsTriesBeforeASoundWorkerIsHeard() {
        gpus("card");
        start("liar", peer("card").process(), Role.SYNTH, offer("", true));
        var first = new AttemptId(submit(WINNING), 0, 0);
        tracker.prepared(first, new BufferRef("", "", 0, 0), now);
        tracker.rejected(giveSums(first), now);
        assertThat(tracker.status(now).attempts()).isEmpty();

        synths("sound");
        pass(3 * TIMING.tick());

        assertThat(tracker.status(now).attempts()).extracting(Running::synth).containsExactly("sound");
    }

    @Test
    void theLastTryWaitsAWhileForTheSoundCardToBeRestarted() {
        gpus("liar", "sound");
        synths("x");
        tracker.receive(new Stopped(speaking.remove("sound").from().process()), now);
        String job = submit(WINDOW);
        wrong(job, "liar", "x");
        wrong(job, "liar", "x");

        run(job, "liar", "x", Stage.PROVING);
        run(job, "liar", "x", Stage.PROVING);
        assertThat(wanted(job)).isEqualTo(new Want.Part(0, 3, List.of("liar", "x"), "", null));

        pass(31_000);
        run(job, "liar", "x", Stage.PROVING);
        assertThat(wanted(job).placed()).isNotNull();
    }

    @Test
    void sealingTestsEachSuspectInTurnForAWhileAndAPostAvoidsBoth() {
        gpus("a", "b");
        synths("x", "y");
        List<String> jobs = List.of(submit(POREP), submit(POREP), submit(WINDOW));
        jobs.forEach(job -> wrong(job, "a", "x"));

        assertThat(jobs).map(job -> wanted(job).probe()).containsExactly("x", "a", "");
        assertThat(jobs).allSatisfy(job -> assertThat(wanted(job).avoid()).containsExactly("a", "x"));

        pass(60_000);
        assertThat(jobs).map(job -> wanted(job).probe()).containsOnly("");
    }
}
