package sluice.gateway.intake;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One line for each thing that a caller did wrong, and no more than a few of a kind in a minute, however many come. */
public final class RefusalLog {
    static final int LINES_PER_PERIOD = 10;
    static final Duration PERIOD = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(RefusalLog.class);
    private static final int MAX_LINE_CHARS = 400;

    private record Tally(long since, long count) {}

    private final LongSupplier nanoClock;
    private final Map<String, Tally> tallies = new HashMap<>();

    public RefusalLog() {
        this(System::nanoTime);
    }

    RefusalLog(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /**
     * Writes the line, unless its kind has had its share.
     *
     * @param kind one of a fixed few, such as a status code. A flood of one kind does not hide another
     * @param line may hold the caller's own text
     */
    public void write(String kind, String line) {
        long count = count(kind);
        if (count <= LINES_PER_PERIOD) {
            LOG.warn(
                    "{}{}",
                    line.substring(0, Math.min(line.length(), MAX_LINE_CHARS)).replaceAll("[^ -~]", "?"),
                    count == LINES_PER_PERIOD ? " (no more of these are logged this minute)" : "");
        }
    }

    private synchronized long count(String kind) {
        long now = nanoClock.getAsLong();
        return tallies.compute(
                        kind,
                        (_, tally) -> tally == null || now - tally.since() >= PERIOD.toNanos()
                                ? new Tally(now, 1)
                                : new Tally(tally.since(), tally.count() + 1))
                .count();
    }
}
