package sluice.gateway;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Timings;

/**
 * Which jobs exist and who waits for them. It never blocks, and it completes no future and calls no one while it holds
 * its lock. Times are milliseconds since 1970.
 */
final class JobTable {
    /** The most ended jobs that are kept, however young. */
    static final int MAX_RESULTS = 10_000;

    /** What {@link #claim} found. If {@code fresh}, the caller must store the job and then complete {@code stored}. */
    record Claim(Ticket ticket, boolean fresh, CompletableFuture<Void> stored) {}

    private static final class Live {
        final Job job;
        final CompletableFuture<Void> stored = new CompletableFuture<>();
        final Deque<Ticket> tickets = new ArrayDeque<>();
        final List<CompletableFuture<JobResult>> watchers = new ArrayList<>();
        long abandonedAt;
        boolean stopping;
        boolean ending;

        Live(Job job) {
            this.job = job;
        }
    }

    private final BiConsumer<Job, String> stopper;
    private final Map<String, Live> live = new LinkedHashMap<>();
    private final LinkedHashMap<String, Job> ended = new LinkedHashMap<>();

    /** Running and completed jobs by identity. One that failed is left out, so that a retry is proved afresh. */
    private final Map<String, Job> joinable = new HashMap<>();

    private final List<CompletableFuture<Void>> idleWaiters = new ArrayList<>();
    private long endings;

    /** @param stopper ends a job that nobody wants any more, for the reason given */
    JobTable(BiConsumer<Job, String> stopper) {
        this.stopper = stopper;
    }

    /** Claims the job that is the same as {@code candidate}, or else adds the candidate. */
    synchronized Claim claim(Job candidate) {
        Job known = joinable.putIfAbsent(candidate.info().identity(), candidate);
        Job job = known == null ? candidate : known;
        Optional<JobResult> result = job.result();
        if (result.isPresent()) {
            var ticket = new Ticket(this, job.info().id(), 0);
            ticket.answer(result.get());
            return new Claim(ticket, false, CompletableFuture.completedFuture(null));
        }
        Live entry = live.computeIfAbsent(job.info().id(), _ -> new Live(job));
        long ahead = live.values().stream()
                .takeWhile(other -> other != entry)
                .filter(other -> other.job.goesBefore(job))
                .count();
        var ticket = new Ticket(this, job.info().id(), (int) ahead);
        entry.tickets.add(ticket);
        return new Claim(ticket, known == null, entry.stored);
    }

    /** Takes back a job that could not be stored. */
    void discard(Job job) {
        synchronized (this) {
            live.remove(job.info().id());
            joinable.remove(job.info().identity(), job);
        }
        tellIfIdle();
    }

    /** Adds an unfinished job from the store. Its callers are gone, and it is finished all the same. */
    synchronized void restore(Job job) {
        var entry = new Live(job);
        entry.tickets.add(new Ticket(this, job.info().id(), 0));
        entry.stored.complete(null);
        live.put(job.info().id(), entry);
        joinable.put(job.info().identity(), job);
    }

    /** True for the first caller only, who must then {@link #end} the job. */
    synchronized boolean beginEnding(Job job) {
        Live entry = live.get(job.info().id());
        if (entry == null || entry.ending) {
            return false;
        }
        entry.ending = true;
        return true;
    }

    /** Keeps the result and gives it to all who wait. */
    void end(Job job, JobResult result) {
        Live entry;
        synchronized (this) {
            job.end(result);
            entry = live.remove(job.info().id());
            ended.put(job.info().id(), job);
            endings++;
            if (result.outcome() == JobResult.Outcome.COMPLETED) {
                joinable.putIfAbsent(job.info().identity(), job);
            } else {
                joinable.remove(job.info().identity(), job);
            }
        }
        if (entry != null) {
            entry.tickets.forEach(ticket -> ticket.answer(result));
            entry.watchers.forEach(watcher -> watcher.complete(result));
        }
        job.whenEnded().complete(result);
        tellIfIdle();
    }

    /** The job's result, now or later. Cancelling or completing the future only ends the wait. */
    synchronized Optional<CompletableFuture<JobResult>> watch(String id) {
        Live entry = live.get(id);
        if (entry == null) {
            return find(id).flatMap(Job::result).map(CompletableFuture::completedFuture);
        }
        var watcher = new CompletableFuture<JobResult>();
        entry.watchers.removeIf(CompletableFuture::isDone);
        entry.watchers.add(watcher);
        return Optional.of(watcher);
    }

    void cancel(Ticket ticket) {
        withdraw(ticket.jobId(), Optional.of(ticket));
    }

    /** Withdraws the job's oldest claim, and says whether that stopped it. */
    boolean cancelOldest(String id) {
        return withdraw(id, Optional.empty());
    }

    /** Stops a job whoever claims it. The future completes when the job has ended, or could not be stored. */
    CompletableFuture<Void> cancelAll(String id) {
        Live entry;
        synchronized (this) {
            entry = live.get(id);
        }
        if (entry == null) {
            return CompletableFuture.completedFuture(null);
        }
        return entry.stored
                .thenCompose(_ -> {
                    if (beginStopping(entry)) {
                        stopper.accept(entry.job, "cancelled");
                    }
                    return entry.job.whenEnded();
                })
                .handle((_, _) -> null);
    }

    private synchronized boolean beginStopping(Live entry) {
        boolean stoppable = stoppable(entry);
        if (stoppable) {
            markStopping(entry);
        }
        return stoppable;
    }

    private boolean withdraw(String id, Optional<Ticket> which) {
        Live entry;
        Ticket detached = null;
        synchronized (this) {
            entry = live.get(id);
            if (entry == null
                    || !stoppable(entry)
                    || !entry.tickets.containsAll(which.stream().toList())) {
                return false;
            }
            if (entry.tickets.size() > 1) {
                detached = which.orElseGet(entry.tickets::getFirst);
                entry.tickets.remove(detached);
            } else {
                markStopping(entry);
            }
        }
        if (detached != null) {
            String note = "cancelled; the job goes on for its other callers";
            detached.answer(new JobResult(id, JobResult.Outcome.CANCELLED, new byte[0], note, null, Timings.NONE));
            return false;
        }
        stopper.accept(entry.job, "cancelled");
        return true;
    }

    synchronized void abandon(Ticket ticket) {
        Live entry = live.get(ticket.jobId());
        if (entry != null && entry.tickets.remove(ticket)) {
            entry.abandonedAt = System.currentTimeMillis();
        }
    }

    /** Stops the jobs that have been without a caller for longer than {@code grace}. */
    void stopAbandoned(Duration grace) {
        long cutoff = System.currentTimeMillis() - grace.toMillis();
        List<Live> abandoned;
        synchronized (this) {
            abandoned = live.values().stream()
                    .filter(entry -> entry.tickets.isEmpty() && entry.abandonedAt <= cutoff && stoppable(entry))
                    .toList();
            abandoned.forEach(this::markStopping);
        }
        abandoned.forEach(entry -> stopper.accept(entry.job, "cancelled: its caller left and did not come back"));
    }

    private static boolean stoppable(Live entry) {
        return entry.stored.isDone() && !entry.stopping && !entry.ending;
    }

    private void markStopping(Live entry) {
        entry.stopping = true;
        joinable.remove(entry.job.info().identity(), entry.job);
    }

    /** Forgets the results that are older than {@code age}, or too many, and returns their jobs. */
    synchronized List<Job> expire(Duration age) {
        long cutoff = System.currentTimeMillis() - age.toMillis();
        List<Job> expired = new ArrayList<>();
        while (!ended.isEmpty()
                && (ended.size() > MAX_RESULTS || ended.firstEntry().getValue().endedAt() <= cutoff)) {
            Job job = ended.pollFirstEntry().getValue();
            joinable.remove(job.info().identity(), job);
            expired.add(job);
        }
        return expired;
    }

    synchronized Optional<Job> find(String id) {
        Live entry = live.get(id);
        return Optional.ofNullable(entry == null ? ended.get(id) : entry.job);
    }

    /** Oldest first. */
    synchronized List<Job> unfinished() {
        return live.values().stream().map(entry -> entry.job).toList();
    }

    synchronized JobChanges changesSince(long mark) {
        List<JobView> latestFirst = ended.sequencedValues().reversed().stream()
                .limit(endings - mark)
                .map(Job::view)
                .toList();
        return new JobChanges(
                endings,
                latestFirst.reversed(),
                ended.size(),
                unfinished().stream().map(Job::view).toList());
    }

    /** Completes when no job is unfinished. */
    CompletableFuture<Void> whenIdle() {
        var idle = new CompletableFuture<Void>();
        synchronized (this) {
            idleWaiters.add(idle);
        }
        tellIfIdle();
        return idle;
    }

    private void tellIfIdle() {
        List<CompletableFuture<Void>> waiters;
        synchronized (this) {
            if (!live.isEmpty()) {
                return;
            }
            waiters = List.copyOf(idleWaiters);
            idleWaiters.clear();
        }
        waiters.forEach(waiter -> waiter.complete(null));
    }
}
