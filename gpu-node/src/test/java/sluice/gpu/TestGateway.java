package sluice.gpu;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import sluice.actors.AttemptHost;
import sluice.actors.AttemptSettings;
import sluice.actors.NodeRuntime;
import sluice.actors.PartitionSource;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.host.Threads;
import sluice.actors.model.JobSpec;

/** A gateway for circuits that are not Filecoin's. It stores nothing, and remembers what it would have. */
final class TestGateway extends AttemptHost {
    private record Accepted(PartitionSource source, CompletableFuture<Conclusion> conclusion) {}

    final List<AttemptRecord> attempts = new CopyOnWriteArrayList<>();
    final List<PartitionProof> proofs = new CopyOnWriteArrayList<>();

    private final Map<String, Accepted> jobs = new HashMap<>();

    TestGateway(NodeRuntime runtime, AttemptSettings settings) {
        super(runtime, settings);
    }

    CompletableFuture<Conclusion> submit(JobSpec job, PartitionSource source, AttemptHistory history) {
        var conclusion = new CompletableFuture<Conclusion>();
        post(now -> {
            jobs.put(job.id(), new Accepted(source, conclusion));
            tracker().submit(job, history, now);
        });
        return conclusion;
    }

    CompletableFuture<Boolean> cancel(String job) {
        return ask(now -> tracker().cancel(job, now));
    }

    @Override
    protected PartitionSource source(JobSpec job) {
        return jobs.get(job.id()).source;
    }

    @Override
    protected CompletableFuture<?> record(JobSpec job, AttemptRecord attempt) {
        return CompletableFuture.runAsync(() -> attempts.add(attempt));
    }

    @Override
    protected CompletableFuture<?> commit(JobSpec job, PartitionProof proof) {
        return CompletableFuture.runAsync(() -> proofs.add(proof));
    }

    @Override
    protected void concluded(JobSpec job, Conclusion conclusion) {
        var _ = jobs.remove(job.id()).conclusion.completeAsync(() -> conclusion);
    }

    @Override
    protected void unreadable(JobSpec job, PartitionSource source, Throwable failure, long now) {
        tracker().fail(job.id(), Threads.reason(failure), now);
    }

    @Override
    protected void resume() {
        jobs.values().forEach(job -> job.conclusion.completeExceptionally(new AssertionError("the gateway threw")));
    }
}
