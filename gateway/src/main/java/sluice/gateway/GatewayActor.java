package sluice.gateway;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import sluice.actors.AttemptHost;
import sluice.actors.AttemptSettings;
import sluice.actors.NodeRuntime;
import sluice.actors.PartitionSource;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.host.Threads;
import sluice.actors.model.Ending;
import sluice.actors.model.JobSpec;
import sluice.actors.model.WorkClass;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.jobs.Timings;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.store.Journal;
import sluice.gateway.store.KeptRequest;
import sluice.gateway.store.Row;
import sluice.gateway.store.StoredJob;
import sluice.groth16.SluiceException;

/**
 * The one owner of a gateway's jobs. It takes each through its check and its attempts to a stored result.
 *
 * <p>When it throws, it is rebuilt as a restart would rebuild it: every unfinished job begins again from what has been
 * recorded of it, and keeps its finished partitions. Listeners stay open, and callers keep waiting.
 */
final class GatewayActor extends AttemptHost {
    /** How long a prover has to find a job's faulty sectors, or to prove it. Then the gateway looks for itself. */
    private static final Duration PROVERS_TURN = Duration.ofSeconds(8);

    /** What it last worked out, and when by the nano clock. */
    record Outlook(List<Readiness> readiness, List<Trouble> troubles, long at) {}

    private final GatewaySettings settings;
    private final JobTable table;
    private final Journal journal;
    private final Checks checks;
    private final Survey survey;
    private final Results results;
    private final ExecutorService surveyor = Threads.pool("survey", 1);
    private boolean surveying;
    private volatile @Nullable Outlook outlook;

    GatewayActor(
            NodeRuntime runtime,
            AttemptSettings attempts,
            GatewaySettings settings,
            JobTable table,
            Journal journal,
            Checks checks,
            Survey survey,
            JobMetrics metrics,
            UsageLedger usage) {
        super(runtime, attempts);
        this.settings = settings;
        this.table = table;
        this.journal = journal;
        this.checks = checks;
        this.survey = survey;
        this.results = new Results(table, journal, metrics, usage, event -> post(_ -> event.run()));
    }

    /** Takes over a job from the store, before the actor starts. Its callers are gone, and it is finished all the same. */
    void restore(StoredJob stored, @Nullable KeptRequest request) {
        var job = new Job(stored.info(), stored.history());
        job.owed.addAll(stored.owed());
        job.request = request;
        table.add(job);
        stored.result().ifPresent(result -> {
            job.ending = result;
            table.end(job, result);
        });
        if (request != null) {
            claim(job);
            endOpenAttempts(job, Ending.GATEWAY_LOST, "the gateway's process ended");
            boolean cancelled = request.wasCancelled() || job.info.canary();
            post(now -> {
                if (cancelled) {
                    finish(job, NoProof.cancelled(job, "cancelled"), now);
                } else {
                    begin(job);
                }
            });
        }
    }

    /** @param fault why the job cannot be proved, if that shows already */
    CompletableFuture<Ticket> add(Job job, Optional<SluiceException> fault) {
        return ask(now -> {
            table.add(job);
            Ticket ticket = claim(job);
            fault.ifPresentOrElse(cause -> finish(job, NoProof.of(job, cause), now), () -> begin(job));
            if (job.info.kind().isPost()) {
                makeWay(now);
            }
            return ticket;
        });
    }

    /** Empty if the job has ended without a proof, so that a retry is proved afresh. */
    CompletableFuture<Optional<Ticket>> join(Job job, Optional<String> replyTo) {
        return ask(_ -> {
            boolean failed = job.ending != null && job.ending.outcome() != Outcome.COMPLETED;
            if (failed || table.find(job.info.id()).isEmpty()) {
                return Optional.empty();
            }
            replyTo.ifPresent(job.owed::add);
            Ticket ticket = claim(job);
            job.view.result().ifPresent(job::answer);
            return Optional.of(ticket);
        });
    }

    /** Withdraws one claim, or else the oldest, and says whether that stopped the job. */
    CompletableFuture<Boolean> withdraw(Job job, Optional<Ticket> which) {
        return ask(now -> {
            if (job.ending != null || !job.tickets.containsAll(which.stream().toList())) {
                return false;
            } else if (job.tickets.size() <= 1) {
                finish(job, NoProof.cancelled(job, "cancelled"), now);
                return true;
            }
            Ticket detached = which.orElseGet(job.tickets::getFirst);
            job.tickets.remove(detached);
            String note = "cancelled; the job goes on for its other callers";
            var answer = new JobResult(job.info.id(), Outcome.CANCELLED, new byte[0], note, null, Timings.NONE);
            Thread.startVirtualThread(() -> detached.answer(answer));
            return false;
        });
    }

    void cancel(Job job) {
        post(now -> finish(job, NoProof.cancelled(job, "cancelled"), now));
    }

    void abandon(Job job, Ticket ticket) {
        post(now -> job.abandonedAt = job.tickets.remove(ticket) ? now : job.abandonedAt);
    }

    void delivered(Job job, String address) {
        post(_ -> results.delivered(job, address));
    }

    Optional<Outlook> outlook() {
        return Optional.ofNullable(outlook);
    }

    /** Unfinished jobs stay so in the store, and their attempts count as stopped, not as in flight at a death. */
    void stop() {
        runLast(() ->
                table.unfinished().forEach(job -> endOpenAttempts(job, Ending.STOPPED, "the gateway was stopped")));
        surveyor.shutdownNow();
    }

    @Override
    protected void resume() {
        surveying = false;
        for (Job job : table.unfinished()) {
            endOpenAttempts(job, Ending.STOPPED, "the gateway's actor restarted");
            if (job.ending == null) {
                begin(job);
            } else {
                results.store(job, job.ending);
            }
        }
    }

    @Override
    protected void tick(long now) {
        super.tick(now);
        List<Job> jobs = table.unfinished();
        long grace = settings.keepAbandoned().toMillis();
        jobs.stream()
                .filter(job -> job.tickets.isEmpty() && job.owed.isEmpty() && now - job.abandonedAt >= grace)
                .forEach(job ->
                        finish(job, NoProof.cancelled(job, "cancelled: its caller left and did not come back"), now));
        jobs.forEach(this::checkRestIfSlow);
        results.tidy(settings.keepResults());
        if (!surveying) {
            surveying = true;
            var offered = tracker().offered().keySet();
            var inUse = jobs.stream()
                    .filter(job -> job.checked != null)
                    .map(job -> job.info.circuit())
                    .distinct()
                    .toList();
            whenDone(CompletableFuture.supplyAsync(() -> survey.take(offered, inUse), surveyor), this::surveyed);
        }
    }

    @Override
    protected PartitionSource source(JobSpec spec) {
        return requireNonNull(job(spec).checked);
    }

    @Override
    protected CompletableFuture<?> record(JobSpec spec, AttemptRecord attempt) {
        table.find(spec.id()).ifPresent(job -> job.view = job.view.with(attempt, System.currentTimeMillis()));
        return write(spec, Row.of(attempt));
    }

    @Override
    protected CompletableFuture<?> commit(JobSpec spec, PartitionProof proof) {
        Job job = job(spec);
        return write(spec, Row.of(spec.id(), proof)).thenRun(() -> post(_ -> job.view = job.view.with(proof)));
    }

    @Override
    protected void unreadable(JobSpec spec, PartitionSource source, Throwable failure, long now) {
        table.find(spec.id())
                .filter(job -> source.equals(job.checked) && job.ending == null)
                .ifPresent(job -> {
                    if (Threads.cause(failure) instanceof CheckedJob.KeyReplacedException) {
                        beginAgain(job, now);
                    } else {
                        finish(job, NoProof.of(job, failure), now);
                    }
                });
    }

    @Override
    protected void concluded(JobSpec spec, Conclusion conclusion) {
        Job job = job(spec);
        switch (conclusion) {
            case Conclusion.Completed completed -> {
                job.verdict = new Job.Verdict(spec.keyId(), true);
                results.decide(job, job.result(Outcome.COMPLETED, completed.proof(), "", null));
            }
            case Conclusion.Failed failed ->
                results.decide(job, NoProof.of(job, Diagnosis.of(failed.cause()), failed.reason()));
            case Conclusion.Cancelled _ -> {} // By this actor, which knows why.
        }
    }

    private Job job(JobSpec spec) {
        return table.find(spec.id()).orElseThrow();
    }

    private Ticket claim(Job job) {
        var ticket = new Ticket(this, job, table.ahead(job));
        job.tickets.add(ticket);
        return ticket;
    }

    private void begin(Job job) {
        job.checked = null;
        job.restAskedFor = false;
        job.dropCheck();
        CompletableFuture<CheckedJob> check = checks.start(job, requireNonNull(job.request));
        job.check = check;
        int dropped = job.checksDropped;
        var _ = check.whenComplete((checked, failure) -> post(now -> {
            if (job.checksDropped != dropped) {
                return;
            } else if (failure != null) {
                finish(job, NoProof.of(job, failure), now);
                return;
            }
            job.checked = checked;
            job.view = job.view.checked(checked.sound());
            tracker().submit(job.info.spec(checked.tiedTo().id()), job.view.history(), now);
        }));
    }

    private void checkRestIfSlow(Job job) {
        CheckedJob checked = job.checked;
        if (checked != null && !job.restAskedFor && job.age() > PROVERS_TURN.toMillis()) {
            job.restAskedFor = true;
            var _ = checked.restOfCheck().get().whenComplete((_, failure) -> {
                if (failure != null) {
                    post(now -> unreadable(job.info.spec(""), checked, failure, now));
                }
            });
        }
    }

    /** A rank would not do: a WindowPoSt that has reached a device keeps it until its partition is proved. */
    private void makeWay(long now) {
        List<Job> posts = table.unfinished().stream()
                .filter(job -> job.info.kind().isPost() && job.ending == null)
                .toList();
        if (posts.stream().anyMatch(job -> !job.info.canary())) {
            posts.stream()
                    .filter(job -> job.info.canary())
                    .forEach(job -> finish(job, NoProof.cancelled(job, "it made way for a real PoSt"), now));
        }
    }

    private void beginAgain(Job job, long now) {
        tracker().cancel(job.info.id(), now);
        begin(job);
    }

    private void finish(Job job, JobResult result, long now) {
        tracker().cancel(job.info.id(), now);
        results.decide(job, result);
    }

    private void surveyed(Survey.Findings found, long now) {
        surveying = false;
        for (Job job : table.unfinished()) {
            CheckedJob checked = job.checked;
            if (checked != null && job.ending == null) {
                String key = checked.tiedTo().id();
                if (!found.keyIds()
                        .getOrDefault(checked.statement().circuit(), key)
                        .equals(key)) {
                    beginAgain(job, now);
                }
            }
        }
        List<Readiness> readiness = found.readiness((circuit, key) ->
                tracker().whyUnprovable(circuit.toString(), JobInfo.workOf(circuit.kind()), key, now));
        outlook().ifPresent(before -> Survey.logChanges(before.readiness, readiness));
        outlook = new Outlook(readiness, found.troubles(), System.nanoTime());
    }

    private void endOpenAttempts(Job job, Ending ending, String reason) {
        for (AttemptRecord open : job.view.attempts()) {
            if (open.ending() == null) {
                var _ = record(
                        job.info.spec(""), new AttemptRecord(open.attempt(), open.gpu(), open.synth(), ending, reason));
            }
        }
    }

    /** WinningPoSt never waits for the disk. */
    private CompletableFuture<?> write(JobSpec spec, Row row) {
        return spec.work() == WorkClass.WINNING
                ? CompletableFuture.completedFuture(false)
                : journal.writeInTime(spec.work(), List.of(row));
    }
}
