package sluice.gateway.jobs;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.AttemptTimes;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;

/**
 * A job at one moment.
 *
 * @param proofs the partitions that are done, each with its nodes and the time of every stage
 * @param attempts every try at a partition, oldest first. WinningPoSt's are not recorded
 * @param attemptTimes only of attempts that began since the gateway did
 */
public record JobView(
        JobInfo info,
        State state,
        List<PartitionProof> proofs,
        List<AttemptRecord> attempts,
        Map<AttemptId, AttemptTimes> attemptTimes,
        Optional<JobResult> result) {

    public enum State {
        /** Its vanilla proofs are being checked, or wait for that. */
        CHECKING,
        QUEUED,
        RUNNING,
        ENDED
    }
}
