package sluice.gateway;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.host.Threads;
import sluice.actors.model.StageTimes;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Timings;
import sluice.gateway.store.KeptRequest;
import sluice.gateway.store.Row;

/**
 * A job, whole: its request, its progress, its callers and its result. Only the {@link GatewayActor} changes it. Other
 * threads read its view, and wait for its end.
 */
final class Job {
    /** Whether its stored proof verifies under a key. */
    record Verdict(String keyId, boolean holds) {}

    final JobInfo info;
    final Deque<Ticket> tickets = new ArrayDeque<>();

    /** The addresses at which its result is still to be delivered. */
    final Set<String> owed = ConcurrentHashMap.newKeySet();

    volatile JobView view;
    volatile @Nullable Verdict verdict;

    /** Until its result is on the disk. A job that could never be proved has none. */
    @Nullable
    KeptRequest request;

    /** The latest check. */
    @Nullable
    CompletableFuture<?> check;

    /** Tells the news of an overtaken check from that of the latest. */
    int checksDropped;

    @Nullable
    CheckedJob checked;

    /** Whether the gateway has begun what that check left to the prover. */
    boolean restAskedFor;

    /** Its result, from the moment that is decided. Callers hear of it once it is stored. */
    @Nullable
    JobResult ending;

    /** The totals that count it, from that moment too. */
    Supplier<List<Row>> usage = List::of;

    /** By the actor's clock. */
    long abandonedAt;

    private final long bornAt;
    private final Set<Consumer<JobResult>> watchers = ConcurrentHashMap.newKeySet();

    Job(JobInfo info, AttemptHistory history) {
        this.info = info;
        this.view = JobView.of(info, history);
        long age = Math.max(0, System.currentTimeMillis() - info.acceptedAt());
        this.bornAt = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(age);
    }

    /** Milliseconds since it was accepted, whatever is done to the clock meanwhile. */
    long age() {
        return Threads.millisSince(bornAt);
    }

    void dropCheck() {
        Optional.ofNullable(check).ifPresent(overtaken -> overtaken.cancel(false));
        check = null;
        checksDropped++;
    }

    /** Its result, now or later. Any thread may call this, and cancelling the future only ends the wait. */
    CompletableFuture<JobResult> watch() {
        var watcher = new CompletableFuture<JobResult>();
        Consumer<JobResult> tell = watcher::complete;
        watchers.add(tell);
        var _ = watcher.whenComplete((_, _) -> watchers.remove(tell));
        view.result().ifPresent(watcher::complete);
        return watcher;
    }

    /** Answers those who wait, on a thread of its own, since what they then do is not the actor's work. */
    void answer(JobResult result) {
        List<Ticket> callers = List.copyOf(tickets);
        tickets.clear();
        Thread.startVirtualThread(() -> {
            callers.forEach(ticket -> ticket.answer(result));
            List.copyOf(watchers).forEach(watcher -> watcher.accept(result));
        });
    }

    /** The result that it would have if it ended now. */
    JobResult result(JobResult.Outcome outcome, byte[] proof, String error, @Nullable Diagnosis diagnosis) {
        long queued = view.proofs().stream()
                .mapToLong(part -> part.times().queue())
                .min()
                .orElse(0);
        var timings = new Timings(
                checked == null ? 0 : checked.checkMillis(),
                queued + (checked == null ? 0 : checked.waitedMillis()),
                sum(StageTimes::load),
                sum(StageTimes::synthesis),
                sum(StageTimes::gpu),
                sum(StageTimes::finish),
                age());
        return new JobResult(info.id(), outcome, proof, error, diagnosis, timings);
    }

    /** The job itself and what it owes, with its result and the totals that count it once it has one. */
    List<Row> rows() {
        List<Row> rows = new ArrayList<>(List.of(Row.of(info)));
        owed.forEach(address -> rows.add(Row.owed(info.id(), address)));
        Optional.ofNullable(ending).map(Row::of).ifPresent(rows::add);
        rows.addAll(usage.get());
        if (checked != null && ending != null && ending.outcome() == JobResult.Outcome.COMPLETED) {
            rows.add(checked.statementRow());
        }
        return rows;
    }

    private long sum(ToLongFunction<StageTimes> stage) {
        return view.proofs().stream()
                .map(PartitionProof::times)
                .mapToLong(stage)
                .sum();
    }
}
