package sluice.telemetry.jobs;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.actors.protocol.Wire;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;

/**
 * A search of jobs, which are listed newest first.
 *
 * @param text part of a job's id, request id or error, or the whole of its miner, a sector or a worker that tried it;
 *     in lower case
 * @param before where the previous page ended
 */
public record JobQuery(
        String text,
        @Nullable Long miner,
        @Nullable ProofKind kind,
        JobRow.@Nullable State state,
        @Nullable Cursor before,
        int limit) {
    /** With this many, a page still fits one frame between nodes. */
    public static final int MOST = 200;

    private static final Pattern NUMBER = Pattern.compile("\\d{1,20}");
    private static final Pattern SHORT_NUMBER = Pattern.compile("\\d{1,7}");

    /** A place in the list that new jobs do not move. */
    public record Cursor(long order, String id) implements Comparable<Cursor> {
        static Cursor of(JobView job) {
            return new Cursor(job.info().order(), job.info().id());
        }

        public static Cursor parse(String text) {
            int dot = text.indexOf('.');
            return new Cursor(Long.parseLong(text.substring(0, Math.max(0, dot))), text.substring(dot + 1));
        }

        @Override
        public int compareTo(Cursor other) {
            return order != other.order ? Long.compare(order, other.order) : id.compareTo(other.id);
        }

        @Override
        public String toString() {
            return order + "." + id;
        }
    }

    /** It has one job more than the limit, if more follow. */
    public record Page(int total, List<JobRow> jobs) implements Wire {
        public static final Page EMPTY = new Page(0, List.of());
    }

    boolean matches(JobView job) {
        return (miner == null || miner == job.info().miner())
                && (kind == null || kind == job.info().kind())
                && (state == null || state == JobRow.State.of(job))
                && (text.isEmpty() || hasText(job));
    }

    boolean follows(JobView job) {
        return before == null || Cursor.of(job).compareTo(before) < 0;
    }

    /** A few digits occur in most ids and errors, so a short number is looked for only as a whole. */
    private boolean hasText(JobView job) {
        JobInfo info = job.info();
        String owner = Long.toUnsignedString(info.miner());
        if (List.of(owner, "f0" + owner, "t0" + owner).contains(text)
                || namesSectorOf(info)
                || job.attempts().stream()
                        .anyMatch(one -> text.equalsIgnoreCase(one.gpu()) || text.equalsIgnoreCase(one.synth()))) {
            return true;
        } else if (SHORT_NUMBER.matcher(text).matches()) {
            return List.of(info.requestId().split("\\W+", -1)).contains(text);
        }
        return mentions(info.id())
                || mentions(info.requestId())
                || mentions(job.result().map(JobResult::error).orElse(""));
    }

    private boolean namesSectorOf(JobInfo job) {
        if (!NUMBER.matcher(text).matches()) {
            return false;
        }
        var number = new BigInteger(text);
        return number.bitLength() <= Long.SIZE
                && (job.kind().isPost()
                        ? Collections.binarySearch(job.sectors(), number.longValue(), Long::compareUnsigned) >= 0
                        : job.sector() == number.longValue());
    }

    private boolean mentions(String field) {
        return field.toLowerCase(Locale.ROOT).contains(text);
    }
}
