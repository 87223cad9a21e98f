package sluice.gateway;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import sluice.actors.model.WorkClass;
import sluice.filecoin.MinerId;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.store.Journal;
import sluice.gateway.store.KeptRequest;
import sluice.gateway.store.Row;

/** The end of a job's life: its result is stored, announced, delivered, and at last forgotten. It runs on the actor. */
final class Results {
    private static final Logger LOG = LoggerFactory.getLogger(Results.class);

    private final JobTable table;
    private final Journal journal;
    private final JobMetrics metrics;
    private final UsageLedger usage;
    private final Executor actor;

    /** Those whose result the disk would not take. */
    private final Set<Job> unstored = new LinkedHashSet<>();

    Results(JobTable table, Journal journal, JobMetrics metrics, UsageLedger usage, Executor actor) {
        this.usage = usage;
        this.table = table;
        this.journal = journal;
        this.metrics = metrics;
        this.actor = actor;
    }

    /** Gives a job its result, unless it has one. */
    void decide(Job job, JobResult result) {
        if (job.ending == null) {
            job.ending = result;
            job.usage = usage.count(job.info, result);
            job.dropCheck();
            store(job, result);
        }
    }

    /** Callers hear of a result once it is on the disk, but WinningPoSt's never waits. This may be repeated. */
    void store(Job job, JobResult result) {
        KeptRequest request = job.request;
        var _ = journal.writeInTime(job.info.work(), job.rows())
                .thenCompose(stored -> stored || request == null || result.outcome() != Outcome.CANCELLED
                        ? CompletableFuture.completedFuture(stored)
                        : CompletableFuture.runAsync(request::markCancelled, Thread::startVirtualThread)
                                .handle((_, _) -> false))
                .thenAccept(stored -> actor.execute(() -> stored(job, result, stored)));
        if (job.info.work() == WorkClass.WINNING) {
            announce(job, result);
        }
    }

    /** Stores what could not be once the disk has room, and forgets what has been kept for long enough and is not owed. */
    void tidy(Duration keep) {
        for (Job job : journal.trouble().isPresent() ? List.<Job>of() : List.copyOf(unstored)) {
            unstored.remove(job);
            job.view.result().ifPresent(result -> store(job, result));
        }
        table.expire(keep).stream().filter(job -> job.owed.isEmpty()).forEach(this::forget);
        List<Row> oldUsage = usage.expire();
        if (!oldUsage.isEmpty()) {
            var _ = journal.write(WorkClass.SEALING, oldUsage);
        }
    }

    void delivered(Job job, String address) {
        job.owed.remove(address);
        var _ = journal.write(
                job.info.work(), List.of(Row.owed(job.info.id(), address).deleted()));
        if (job.owed.isEmpty() && table.hasExpired(job)) {
            forget(job);
        }
    }

    /** Until the result is stored the request stays, so that a restart can still finish the job. */
    private void stored(Job job, JobResult result, boolean stored) {
        KeptRequest request = job.request;
        if (request != null) {
            request.release();
        }
        if (stored) {
            job.request = null;
            job.checked = null;
            if (request != null) {
                request.delete();
            }
        } else if (table.find(job.info.id()).isPresent()) {
            unstored.add(job);
        }
        announce(job, result);
    }

    private void announce(Job job, JobResult result) {
        if (job.view.result().isEmpty()) {
            metrics.ended(job.view, result);
            table.end(job, result);
            log(job.info, result);
        }
        job.answer(result);
    }

    private void forget(Job job) {
        table.forget(job);
        unstored.remove(job);
        var _ = journal.write(job.info.work(), List.of(Row.of(job.info).deleted()));
    }

    private static void log(JobInfo info, JobResult result) {
        LOG.atLevel(result.outcome() == Outcome.FAILED ? Level.WARN : Level.INFO)
                .addKeyValue("job", info.id())
                .addKeyValue("miner", MinerId.address(info.miner()))
                .addKeyValue("kind", info.kind().id())
                .addKeyValue("card_seconds", result.timings().proveMs() / 1e3)
                .log(
                        "Job {} ({} for miner {}, request {}) {} after {} ms, with {} ms of card time{}",
                        info.id(),
                        info.kind().title(),
                        Long.toUnsignedString(info.miner()),
                        info.requestId().replaceAll("\\p{Cntrl}", "?"),
                        result.outcome(),
                        result.timings().totalMs(),
                        result.timings().proveMs(),
                        result.error().isEmpty() ? "" : ": " + result.error());
    }
}
