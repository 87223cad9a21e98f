package sluice.actors.attempts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Ending;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.Want;
import sluice.actors.protocol.Message.Stopped;

class OrderedStopTest extends TrackerRig {
    private final String job;

    OrderedStopTest() {
        gpus("card");
        synths("synth");
        job = submit(POREP);
    }

    @Test
    void whatNeededTheProcessIsWantedAgainAtOnceAndNeverStartedThere() {
        String fed = submit(POREP);
        run(fed, "card", "synth", Stage.READY);
        run(job, "card", "synth", Stage.SYNTHESIZING);

        tracker.receive(new Stopped(peer("synth").process()), now);

        assertThat(endings).extracting(AttemptRecord::ending).containsExactly(Ending.STOPPED);
        assertThat(wanted(job)).isEqualTo(new Want.Part(0, 1, List.of(), "", null));
        assertThat(wanted(fed).placed()).isNotNull();

        sent.clear();
        run(job, "card", "synth", Stage.SYNTHESIZING);

        assertThat(wanted(job)).isEqualTo(new Want.Part(0, 2, List.of(), "", null));
        assertThat(recipients(Stopped.class)).containsExactly("coordinator");
    }

    @Test
    void wordThatComesAfterTheSilenceTakesBackTheDeathAndTheFailure() {
        for (int stop = 0; stop < 2 * AttemptPolicy.DEFAULT.failures(); stop++) {
            run(job, "card", "synth", Stage.PROVING);
            var notice = new Stopped(speaking.remove("card").from().process());
            pass(TIMING.silence() + TIMING.tick());
            assertThat(wants.get(job).alone()).isTrue();

            tracker.receive(notice, now);
            tracker.receive(notice, now);

            assertThat(wants.get(job).alone()).isFalse();
            gpus("card");
        }
        right(job, "card", "synth");

        assertThat(conclusions.get(job)).isInstanceOf(Conclusion.Completed.class);
    }

    @Test
    void aStopAfterARealDeathIsNotTheSecondEvenIfTheNewProcessSpeaksFirst() {
        run(job, "card", "synth", Stage.PROVING);
        gpus("card");
        pass(30_000);
        run(job, "card", "synth", Stage.PROVING);
        var notice = new Stopped(peer("card").process());
        gpus("card");
        pass(3_000);
        tracker.receive(notice, now);
        pass(120_000);

        assertThat(conclusions).isEmpty();

        run(job, "card", "synth", Stage.PROVING);
        gpus("card");
        pass(TIMING.silence() + TIMING.tick());

        assertThat(conclusions.get(job)).hasFieldOrPropertyWithValue("cause", Diagnosis.Cause.DEATHS);
    }

    @Test
    void anActorThatRestartsInItsProcessMakesNoSuspect() {
        run(job, "card", "synth", Stage.PROVING);

        start("card", peer("card").process(), Role.GPU, offer(KEY, false));

        assertThat(wanted(job).placed()).isNull();
        assertThat(wants.get(job).alone()).isFalse();
    }
}
