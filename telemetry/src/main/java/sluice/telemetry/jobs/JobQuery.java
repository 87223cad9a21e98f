package sluice.telemetry.jobs;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.actors.protocol.Wire;

/**
 * A search of jobs, which are listed newest first.
 *
 * @param text part of a job's id, request id or error, or the whole of its sector number; in lower case
 * @param before where the previous page ended
 */
public record JobQuery(
        String text,
        @Nullable Long miner,
        Job.@Nullable Kind kind,
        Job.@Nullable State state,
        @Nullable Cursor before,
        int limit) {
    /** With this many, a page still fits one frame between nodes. */
    public static final int MOST = 200;

    /** A place in the list that new jobs do not move. */
    public record Cursor(long acceptedAt, String id) implements Comparable<Cursor> {
        public static Cursor parse(String text) {
            int dot = text.indexOf('.');
            return new Cursor(Long.parseLong(text.substring(0, Math.max(0, dot))), text.substring(dot + 1));
        }

        @Override
        public int compareTo(Cursor other) {
            return acceptedAt != other.acceptedAt ? Long.compare(acceptedAt, other.acceptedAt) : id.compareTo(other.id);
        }

        @Override
        public String toString() {
            return acceptedAt + "." + id;
        }
    }

    /** @param jobs one more than the limit, if more follow */
    public record Page(int total, List<JobRow> jobs) implements Wire {
        public static final Page EMPTY = new Page(0, List.of());
    }

    boolean matches(Job job) {
        return (miner == null || miner == job.miner())
                && (kind == null || kind == job.kind())
                && (state == null || state == job.state())
                && (text.isEmpty()
                        || mentions(job.id())
                        || mentions(job.requestId())
                        || mentions(job.error())
                        || (!job.kind().post() && text.equals(Long.toUnsignedString(job.sector()))));
    }

    boolean follows(Job job) {
        return before == null || job.cursor().compareTo(before) < 0;
    }

    private boolean mentions(String field) {
        return field.toLowerCase(Locale.ROOT).contains(text);
    }
}
