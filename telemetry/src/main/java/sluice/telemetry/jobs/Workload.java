package sluice.telemetry.jobs;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.ProofKind;

/**
 * A gateway's jobs in a few figures.
 *
 * @param tallies one for each kind
 * @param failedPosts the latest PoSt jobs that failed and were not then proved by a retry
 * @param failedPostCount how many there are in all
 */
public record Workload(
        int checkThreads,
        int checking,
        int unfinished,
        List<Tally> tallies,
        List<FailedPost> failedPosts,
        int failedPostCount) {
    /** It names the first few of its {@code faulty} sectors, since there may be thousands. */
    public record FailedPost(JobRow job, List<String> sectors, int faulty) {}

    /**
     * Jobs that have ended since the gateway started, and the oldest that has not.
     *
     * @param millis the completed ones' times, summed
     * @param waiting partitions that have no attempt under way
     */
    public record Tally(
            ProofKind kind,
            long completed,
            long failed,
            long millis,
            int waiting,
            long oldestMillis,
            @Nullable JobRow oldest) {}
}
