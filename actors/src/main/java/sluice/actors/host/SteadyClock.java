package sluice.actors.host;

import java.util.concurrent.TimeUnit;
import sluice.actors.model.Timing;

/**
 * Milliseconds during which this process was running. A gap of more than two ticks between readings counts as two
 * ticks, so that a process that was frozen does not wake to find that all its peers have fallen silent.
 */
final class SteadyClock {
    private final long longestStep;
    private long lastReading = System.nanoTime();
    private long elapsed;

    SteadyClock(Timing timing) {
        this.longestStep = TimeUnit.MILLISECONDS.toNanos(2 * timing.tick());
    }

    long now() {
        long reading = System.nanoTime();
        elapsed += Math.min(reading - lastReading, longestStep);
        lastReading = reading;
        return TimeUnit.NANOSECONDS.toMillis(elapsed);
    }
}
