package sluice.telemetry.jobs;

import java.util.List;

/**
 * A gateway's jobs in a few figures.
 *
 * @param tallies one for each kind
 * @param failedPosts the latest PoSt jobs that failed and were not then proved by a retry
 */
public record Workload(
        int checkThreads, int checking, int unfinished, List<Tally> tallies, List<FailedPost> failedPosts) {
    /** @param sectors the first few of its {@code faulty} ones, since there may be thousands */
    public record FailedPost(JobRow job, List<String> sectors, int faulty) {}

    /**
     * Jobs that have ended since the gateway started, and the age of the oldest that has not.
     *
     * @param millis the completed ones' times, summed
     */
    public record Tally(Job.Kind kind, long completed, long failed, long millis, long oldestMillis) {}
}
