package sluice.gateway;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.AttemptTimes;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.JobSpec;
import sluice.actors.model.StageTimes;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Timings;

/** One job's progress. It holds no payload, so that many can be kept. */
public final class Job {
    private final JobInfo info;
    private final SortedMap<Integer, PartitionProof> proofs = new TreeMap<>();
    private final Map<AttemptId, AttemptRecord> attempts = new LinkedHashMap<>();
    private final Map<AttemptId, AttemptTimes> attemptTimes = new HashMap<>();
    private final CompletableFuture<JobResult> ended = new CompletableFuture<>();
    private boolean checked;
    private long checkMillis;
    private long waitedForCheck;
    private @Nullable JobResult result;

    public Job(JobInfo info, AttemptHistory history) {
        this.info = info;
        history.proofs().forEach(proof -> proofs.put(proof.partition(), proof));
        history.attempts().forEach(attempt -> attempts.put(attempt.attempt(), attempt));
    }

    JobInfo info() {
        return info;
    }

    JobSpec spec(String keyId) {
        return new JobSpec(
                info.id(),
                info.circuit(),
                keyId,
                info.partitions(),
                info.priority().ordinal(),
                info.market(),
                info.miner(),
                info.acceptedAt());
    }

    /** Whether this job is served before another that was accepted later. */
    boolean goesBefore(Job later) {
        return JobSpec.BY_RANK.compare(spec(""), later.spec("")) <= 0;
    }

    synchronized void checked(long startedAt, long endedAt) {
        checked = true;
        waitedForCheck = Math.max(0, startedAt - info.acceptedAt());
        checkMillis = Math.max(0, endedAt - startedAt);
    }

    synchronized void record(AttemptRecord attempt) {
        attempts.put(attempt.attempt(), attempt);
        AttemptTimes.note(attemptTimes, attempt, System.currentTimeMillis());
    }

    synchronized void commit(PartitionProof proof) {
        proofs.putIfAbsent(proof.partition(), proof);
    }

    public synchronized void end(JobResult ending) {
        result = ending;
    }

    /** Completed by the table, after all who wait have been answered. Every dependent stays until then. */
    CompletableFuture<JobResult> whenEnded() {
        return ended;
    }

    synchronized Optional<JobResult> result() {
        return Optional.ofNullable(result);
    }

    /** Milliseconds since 1970. Only for a job that has ended. */
    long endedAt() {
        return info.acceptedAt() + result().orElseThrow().timings().totalMs();
    }

    synchronized AttemptHistory history() {
        return new AttemptHistory(List.copyOf(proofs.values()), List.copyOf(attempts.values()));
    }

    synchronized JobView.State state() {
        if (result != null) {
            return JobView.State.ENDED;
        }
        if (!checked) {
            return JobView.State.CHECKING;
        }
        // WinningPoSt goes straight to its reserved slots, and its attempts are not recorded.
        boolean started = !attempts.isEmpty() || info.kind() == ProofKind.WINNING_POST;
        return started ? JobView.State.RUNNING : JobView.State.QUEUED;
    }

    synchronized JobView view() {
        AttemptHistory history = history();
        return new JobView(info, state(), history.proofs(), history.attempts(), Map.copyOf(attemptTimes), result());
    }

    /** The job's times if it ended now. */
    synchronized Timings timings(long now) {
        long queued = proofs.values().stream()
                .mapToLong(proof -> proof.times().queue())
                .min()
                .orElse(0);
        return new Timings(
                checkMillis,
                waitedForCheck + queued,
                sum(StageTimes::load),
                sum(StageTimes::synthesis),
                sum(StageTimes::gpu),
                sum(StageTimes::finish),
                Math.max(0, now - info.acceptedAt()));
    }

    private long sum(ToLongFunction<StageTimes> stage) {
        return proofs.values().stream()
                .map(PartitionProof::times)
                .mapToLong(stage)
                .sum();
    }
}
