package sluice.gateway.canary;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.canary.Flight.Verdict.FAILED;
import static sluice.gateway.canary.Flight.Verdict.GAVE_WAY;
import static sluice.gateway.canary.Flight.Verdict.PASSED;

import java.time.Duration;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import sluice.filecoin.ProofKind;
import sluice.gateway.canary.CanaryStatus.State;

class CanaryScheduleTest {
    private static final long MINUTE = 60_000;
    private static final CanarySettings USUAL = new CanarySettings(Duration.ofMinutes(5), Duration.ofMinutes(20), 0.01);
    private static final double SHARE = USUAL.shareOf(ProofKind.WINDOW_POST);

    private final CanarySchedule schedule = new CanarySchedule("wpost-32g", USUAL.window(), 0);

    private void end(Flight.Verdict verdict, String reason, long cost, long minute) {
        schedule.record(new Flight.Ending(verdict, reason, cost), SHARE, minute * MINUTE);
    }

    private CanaryStatus at(long minute) {
        return schedule.status(minute * MINUTE);
    }

    @Test
    void whateverTheyCostAndHoweverTheyEndTheyKeepToTheShare() {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 200; round++) {
            double used = 0;
            for (ProofKind kind : new ProofKind[] {ProofKind.WINNING_POST, ProofKind.WINDOW_POST}) {
                var own = new CanarySchedule("any", USUAL.interval(kind), 0);
                long slowest = 1L << random.nextInt(5, 22);
                long now = 0;
                long spent = 0;
                for (int flight = 0; flight < 20; flight++) {
                    long cost = random.nextLong(slowest);
                    now += cost;
                    spent += cost;
                    own.record(
                            new Flight.Ending(Flight.Verdict.values()[random.nextInt(3)], "", cost),
                            USUAL.shareOf(kind),
                            now);
                    now += own.status(now).nextInMillis();
                    assertThat(own.isDue(now - 1, false)).isFalse();
                    assertThat(own.isDue(now, false)).isTrue();
                }
                used += (double) spent / now;
            }
            assertThat(used).isLessThan(USUAL.share());
        }
    }

    @Test
    void aLoadedCardKeepsTheIntervalAndOneThatMustSwitchWaitsLonger() {
        end(PASSED, "", 6_600, 5);
        assertThat(at(5).nextInMillis()).isEqualTo(20 * MINUTE);

        end(PASSED, "", 40_000, 25);
        assertThat(at(25).nextInMillis()).isBetween(95 * MINUTE, 96 * MINUTE);
    }

    @Test
    void itWaitsForAGapInSealingButNotForEver() {
        assertThat(schedule.isDue(5 * MINUTE, false)).isTrue();
        assertThat(schedule.isDue(14 * MINUTE, true)).isFalse();
        assertThat(schedule.isDue(15 * MINUTE, true)).isTrue();
    }

    @Test
    void onlyAPassEndsAFailure() {
        assertThat(at(0).state()).isEqualTo(State.WAITING);
        end(FAILED, "no file", 0, 5);
        assertThat(at(5).nextInMillis()).isEqualTo(MINUTE);
        end(GAVE_WAY, "a real PoSt", 0, 6);
        assertThat(at(1_000))
                .extracting(CanaryStatus::state, CanaryStatus::reason)
                .containsExactly(State.FAILED, "no file");

        end(PASSED, "", 0, 1_000);
        assertThat(at(1_001)).isEqualTo(new CanaryStatus("wpost-32g", State.PASSED, "", MINUTE, 0, 19 * MINUTE));
    }

    @Test
    void noNewsIsNotGoodNews() {
        assertThat(at(64).state()).isEqualTo(State.WAITING);
        assertThat(at(65).state()).isEqualTo(State.OVERDUE);

        end(PASSED, "", 0, 100);
        for (int minute = 120; minute < 180; minute++) {
            end(GAVE_WAY, "it made way for a real PoSt", 0, minute);
        }
        assertThat(at(179).state()).isEqualTo(State.PASSED);
        assertThat(at(180).state()).isEqualTo(State.OVERDUE);
        assertThat(at(180).reason()).isEqualTo("it made way for a real PoSt");
    }
}
