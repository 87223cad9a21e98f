package sluice.actors.attempts;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;

/** When an attempt began and ended, in milliseconds since 1970. */
public record AttemptTimes(long startedAt, @Nullable Long endedAt) {
    /** Takes note of a record as it is logged. The end of an attempt whose start was not seen is left out. */
    public static void note(Map<AttemptId, AttemptTimes> times, AttemptRecord record, long now) {
        if (record.ending() == null) {
            times.put(record.attempt(), new AttemptTimes(now, null));
        } else {
            times.computeIfPresent(record.attempt(), (_, open) -> new AttemptTimes(open.startedAt, now));
        }
    }
}
