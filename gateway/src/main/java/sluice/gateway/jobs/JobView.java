package sluice.gateway.jobs;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.AttemptTimes;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;

/**
 * A job at one moment. Each step of the job makes a new one, so none is ever half changed.
 *
 * @param proofs the partitions that are done, each with its nodes and the time of every stage
 * @param attempts every try at a partition, oldest first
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

    public static JobView of(JobInfo info, AttemptHistory history) {
        return new JobView(info, State.CHECKING, history.proofs(), history.attempts(), Map.of(), Optional.empty());
    }

    public AttemptHistory history() {
        return new AttemptHistory(proofs, attempts);
    }

    /** After its check, with only those of its earlier proofs that have verified again. */
    public JobView checked(List<PartitionProof> sound) {
        return new JobView(
                info, attempts.isEmpty() ? State.QUEUED : State.RUNNING, sound, attempts, attemptTimes, result);
    }

    /** With an attempt that has begun or ended at a time in milliseconds since 1970. */
    public JobView with(AttemptRecord record, long at) {
        boolean known = attempts.stream().anyMatch(other -> other.attempt().equals(record.attempt()));
        Stream<AttemptRecord> all = known
                ? attempts.stream().map(other -> other.attempt().equals(record.attempt()) ? record : other)
                : Stream.concat(attempts.stream(), Stream.of(record));
        Map<AttemptId, AttemptTimes> times = new HashMap<>(attemptTimes);
        AttemptTimes.note(times, record, at);
        return new JobView(
                info, state == State.QUEUED ? State.RUNNING : state, proofs, all.toList(), Map.copyOf(times), result);
    }

    public JobView with(PartitionProof proof) {
        List<PartitionProof> all = Stream.concat(
                        proofs.stream().filter(other -> other.partition() != proof.partition()), Stream.of(proof))
                .sorted(Comparator.comparingInt(PartitionProof::partition))
                .toList();
        return new JobView(info, state, all, attempts, attemptTimes, result);
    }

    public JobView ended(JobResult ending) {
        return new JobView(info, State.ENDED, proofs, attempts, attemptTimes, Optional.of(ending));
    }
}
