package sluice.telemetry.jobs;

import java.util.List;
import java.util.Optional;

/** A gateway's jobs. Any thread may call it. */
public interface JobSource {
    /**
     * What brings a copy of the jobs up to date.
     *
     * @param mark to be given when next asking
     * @param ended those that have ended since the mark that was given, in that order
     * @param resultsKept how many ended jobs have not expired. They expire in the order in which they ended
     */
    record Changes(long mark, List<Job> ended, int resultsKept, List<Job> unfinished) {}

    /**
     * The jobs that have ended since a mark, and all that are unfinished.
     *
     * @param mark that of the last changes, or 0 for every job whose result has not expired
     */
    Changes changesSince(long mark);

    Optional<Job> find(String id);

    /** Stops a job for all its callers. It blocks until that is stored. */
    void cancel(String id);

    /** How many sealing requests are checked at once. */
    int checkThreads();

    /** The gateway's own metrics in Prometheus's text format. */
    String metrics();
}
