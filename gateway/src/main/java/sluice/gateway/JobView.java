package sluice.gateway;

import java.util.List;
import java.util.Optional;
import sluice.actors.jobs.AttemptRecord;
import sluice.actors.jobs.PartitionProof;

/**
 * A job at one moment.
 *
 * @param proofs the partitions that are done, each with its nodes and the time of every stage
 * @param attempts every try at a partition, oldest first. WinningPoSt's are not recorded
 */
public record JobView(
        JobInfo info,
        State state,
        List<PartitionProof> proofs,
        List<AttemptRecord> attempts,
        Optional<JobResult> result) {

    public enum State {
        /** Its vanilla proofs are being checked, or wait for that. */
        CHECKING,
        QUEUED,
        RUNNING,
        ENDED
    }
}
