package sluice.gateway.canary;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sluice.gateway.canary.CanaryStatus.State;

/**
 * When one circuit's canaries run, and what they have found. Each is followed by a pause of at least its cost divided by
 * its share, however it ends, so the share holds on a device of any speed. Times are milliseconds on a steady clock.
 */
final class CanarySchedule {
    /** Soon enough to check a new setup, and too late for a node that keeps restarting to pay for one each time. */
    static final long FIRST_MILLIS = Duration.ofMinutes(5).toMillis();

    /** After one that did not pass. A missing file costs no device anything, so its repair shows this soon. */
    static final long RETRY_MILLIS = Duration.ofMinutes(1).toMillis();

    /** Two WindowPoSt deadlines: real work that keeps a canary away for longer is itself news. */
    static final long OVERDUE_MILLIS = Duration.ofHours(1).toMillis();

    private final String circuit;
    private final long interval;
    private State verdict = State.WAITING;
    private String failure = "";
    private String hindrance = "";
    private @Nullable Long passedAt;
    private long cost;
    private long dueAt;
    private long overdueAt;

    CanarySchedule(String circuit, Duration interval, long now) {
        this.circuit = circuit;
        this.interval = interval.toMillis();
        this.dueAt = now + Math.min(FIRST_MILLIS, this.interval);
        this.overdueAt = dueAt + OVERDUE_MILLIS;
    }

    /** It waits for a gap in sealing, but only for half its interval, since a backlog may have none for days. */
    synchronized boolean isDue(long now, boolean sealing) {
        return now >= dueAt + (sealing ? interval / 2 : 0);
    }

    synchronized void record(Flight.Ending ending, double share, long now) {
        boolean passed = ending.verdict() == Flight.Verdict.PASSED;
        cost = ending.costMillis();
        long pause = Math.max(passed ? interval : Math.min(RETRY_MILLIS, interval), (long) Math.ceil(cost / share));
        dueAt = now + pause;
        if (ending.verdict() == Flight.Verdict.GAVE_WAY) {
            hindrance = ending.reason();
            return;
        }
        verdict = passed ? State.PASSED : State.FAILED;
        failure = ending.reason();
        hindrance = "";
        passedAt = passed ? Long.valueOf(now) : passedAt;
        overdueAt = dueAt + Math.max(OVERDUE_MILLIS, 2 * pause);
    }

    /** Being overdue follows from the clock alone, so it shows even if the canary's own thread is stuck. */
    synchronized CanaryStatus status(long now) {
        boolean overdue = verdict != State.FAILED && now >= overdueAt;
        String why = hindrance.isEmpty() ? "it has had no turn between real PoSts, or has not ended" : hindrance;
        return new CanaryStatus(
                circuit,
                overdue ? State.OVERDUE : verdict,
                overdue ? why : failure,
                passedAt == null ? null : now - passedAt,
                cost,
                Math.max(0, dueAt - now));
    }
}
