package sluice.gateway;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import sluice.actors.AttemptSettings;
import sluice.actors.NodeRuntime;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.host.Threads;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.statement.Statement;
import sluice.gateway.jobs.Arrival;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.OwedAnswer;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.jobs.RefusedException;
import sluice.gateway.jobs.Submission;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.jobs.Usage;
import sluice.gateway.store.DataFolder;
import sluice.gateway.store.Journal;
import sluice.gateway.store.Payloads;
import sluice.gateway.store.StoredJob;
import sluice.groth16.SluiceException;
import sluice.params.ParameterStore;

/**
 * The gateway as its front doors see it: requests go in, and verified proofs come out. It does on the caller's thread
 * what would block the {@link GatewayActor}, and hands the rest to that. While the actor system starts or restarts,
 * callers wait. Any thread may call it. Close it before its runtime.
 */
public final class ProvingService implements AutoCloseable {
    private static final Duration ACTOR_PATIENCE = Duration.ofMinutes(2);

    /** Readiness that is older says nothing of now. Reading every key of a sector size takes seconds. */
    private static final Duration FRESH = Duration.ofSeconds(30);

    private final JobMetrics metrics = new JobMetrics();
    private final JobTable table = new JobTable();
    private final RepeatedFailures repeats = new RepeatedFailures(RepeatedFailures.HOLDS);
    private final Interner<String> identities = Interners.newWeakInterner();
    private final AtomicLong lastOrder = new AtomicLong();
    private final DataFolder folder;
    private final ParameterStore parameters;
    private final Journal journal;
    private final Payloads payloads;
    private final Checks checks;
    private final StoredProofs storedProofs;
    private final UsageLedger usage;
    private final GatewayActor actor;
    private volatile boolean closed;
    private volatile Consumer<Arrival> listener = _ -> {};

    private ProvingService(
            GatewaySettings settings,
            DataFolder folder,
            NodeRuntime runtime,
            AttemptSettings attempts,
            ParameterStore parameters)
            throws IOException {
        this.folder = folder;
        this.parameters = parameters;
        journal = new Journal(folder, this::keyId);
        List<StoredJob> stored = journal.takeFound();
        payloads = new Payloads(folder, journal, stored, settings.spoolLimit(), settings.diskReserve());
        checks = new Checks(parameters, settings.checkThreads(), this::announce);
        storedProofs = new StoredProofs(parameters, journal);
        usage = new UsageLedger(journal.usageFound());
        var survey = new Survey(parameters, folder, payloads, journal);
        actor = new GatewayActor(runtime, attempts, settings, table, journal, checks, survey, metrics, usage);
        restore(stored);
        metrics.gauge("cuzk.gpu.workers", "Provers that are in touch", actor::provers);
        metrics.gauge("cuzk.queue.depth", "Jobs that have not started", () -> count(false));
        metrics.gauge("cuzk.running.jobs", "Jobs being proved", () -> count(true));
        metrics.gauge("sluice.spool.bytes", "The part of the spool limit in use", payloads::spooledBytes);
    }

    /** Opens the store, resumes its unfinished jobs, and adds the GatewayActor and the Finalizer to the runtime. */
    public static ProvingService open(
            GatewaySettings settings, NodeRuntime runtime, AttemptSettings attempts, ParameterStore parameters)
            throws IOException {
        var folder = new DataFolder(settings.dataDir());
        try {
            return new ProvingService(settings, folder, runtime, attempts, parameters);
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /**
     * Accepts a job, or joins an equal one that is unfinished or has a proof that still verifies. It blocks until the
     * job is on the disk; WinningPoSt alone is not written first. A request that cannot be proved becomes a job that
     * fails.
     *
     * @throws RefusedException if the spool or the disk is full
     */
    public Ticket submit(Submission submission) {
        try {
            if (closed) {
                throw new RefusedException("the gateway has stopped");
            }
            Draft draft = Draft.of(
                    submission, lastOrder.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis())));
            String identity = identities.intern(draft.info().identity());
            synchronized (identity) {
                Ticket ticket = table.withIdentity(identity)
                        .flatMap(job -> join(job, submission))
                        .orElseGet(() -> add(draft, submission));
                repeats.watch(submission, ticket);
                return ticket;
            }
        } catch (RefusedException e) {
            metrics.refused();
            throw e;
        }
    }

    /**
     * The result of a job, now or when it ends; empty if the id is unknown or has expired. Waiting is no claim on the
     * job. It blocks while a stored proof is verified again.
     */
    public Optional<CompletableFuture<JobResult>> result(String jobId) {
        return table.find(jobId)
                .map(job -> job.view
                        .result()
                        .map(result ->
                                CompletableFuture.completedFuture(storedProofs.confirmed(job, result, Optional::empty)))
                        .orElseGet(job::watch));
    }

    /** Sets who hears what is {@linkplain #announce announced}. It must return at once. */
    public void onArrival(Consumer<Arrival> hearer) {
        listener = hearer;
    }

    public void announce(Arrival arrival) {
        listener.accept(arrival);
    }

    /** Every answer that has not been {@link #delivered}, whether or not its job has ended. */
    public List<OwedAnswer> owed() {
        return table.owed();
    }

    /** The caller has its answer, so the job may expire. */
    public void delivered(OwedAnswer answer) {
        table.find(answer.jobId()).ifPresent(job -> actor.delivered(job, answer.replyTo()));
    }

    /**
     * Withdraws the oldest claim on a job. Work stops with the last.
     *
     * @return whether this stopped a job that had begun to be proved; it completes once that is stored
     */
    public CompletableFuture<Boolean> cancel(String jobId) {
        return table.find(jobId)
                .map(job -> {
                    boolean running = job.view.state() == JobView.State.RUNNING;
                    return actor.withdraw(job, Optional.empty())
                            .thenComposeAsync(
                                    stopped -> stopped
                                            ? job.watch().thenApply(_ -> running)
                                            : CompletableFuture.completedFuture(false),
                                    Thread::startVirtualThread);
                })
                .orElse(CompletableFuture.completedFuture(false));
    }

    /** Stops a job for all its callers. The future completes once the job has ended, however it does, and that is stored. */
    public CompletableFuture<Void> cancelForAll(String jobId) {
        Optional<Job> job = table.find(jobId);
        job.ifPresent(actor::cancel);
        return CompletableFuture.allOf(job.stream().map(Job::watch).toArray(CompletableFuture<?>[]::new));
    }

    public Optional<JobView> job(String jobId) {
        return table.find(jobId).map(job -> job.view);
    }

    /**
     * The jobs that have ended since a mark, and all that are unfinished.
     *
     * @param mark that of the caller's last call, or 0 for every job whose result has not expired
     */
    public JobChanges changesSince(long mark) {
        return table.changesSince(mark);
    }

    /** Oldest first. */
    public List<JobView> unfinishedJobs() {
        return table.unfinished().stream().map(job -> job.view).toList();
    }

    /** For each circuit that this site should be able to prove, whether it can. Empty while that is not known. */
    public Optional<List<Readiness>> readiness() {
        return actor.outlook()
                .filter(outlook -> Threads.millisSince(outlook.at()) < FRESH.toMillis())
                .map(GatewayActor.Outlook::readiness);
    }

    /** From one day to another, both included, as {@link Usage} writes them. */
    public List<Usage> usage(String first, String last) {
        return usage.between(first, last);
    }

    public List<Trouble> troubles() {
        return actor.outlook().map(GatewayActor.Outlook::troubles).orElse(List.of());
    }

    /**
     * What a request asks to have proved, without making a job of it. It blocks, but needs no actor, key or disk.
     *
     * @throws SluiceException if the request is unsound
     */
    public Statement statement(Submission submission) {
        WorkClass work = submission.priority() == Priority.SPARE
                ? WorkClass.SEALING
                : JobInfo.workOf(submission.request().kind());
        return checks.check(work, submission.request()).statement();
    }

    /**
     * Whether another prover's proof holds under the key now in force. It blocks.
     *
     * @throws SluiceException if there is no usable key
     */
    public boolean verifies(Statement statement, byte[] proof) {
        return StoredProofs.verifiesWhole(proof, statement, parameters.key(statement.circuit()));
    }

    /** Reads a circuit's verifying key now, and so spares its first job the time. */
    public void loadKey(CircuitId circuit) {
        var _ = parameters.key(circuit);
    }

    /**
     * Takes a made-up request through admission's and the check's code, without making a job of it. The first check in
     * a process derives hash constants and runs uncompiled, and a WinningPoSt should not be the one to pay for that.
     */
    public void warmUp(CircuitId circuit) {
        loadKey(circuit);
        Submission rehearsal = Submission.of("", Fixtures.create(circuit, 1));
        CheckedRequest checked = checks.check(Draft.of(rehearsal, 0).info().work(), rehearsal.request());
        checked.partitionInput(0);
        checked.publicInputs(0);
        checked.statement().toJson();
    }

    public JobMetrics metrics() {
        return metrics;
    }

    /** Unfinished jobs stay in the store, and are resumed by the next service to open it. */
    @Override
    public void close() {
        closed = true;
        actor.stop();
        checks.close();
        payloads.close();
        try (folder) {
            journal.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void restore(List<StoredJob> stored) {
        stored.forEach(job -> lastOrder.accumulateAndGet(job.info().order(), Math::max));
        stored.stream()
                .sorted(Comparator.comparingLong(job -> job.result()
                        .map(result ->
                                job.info().acceptedAt() + result.timings().totalMs())
                        .orElse(Long.MAX_VALUE)))
                .forEach(job -> actor.restore(job, job.result().isPresent() ? null : payloads.restore(job.info())));
    }

    private Optional<Ticket> join(Job job, Submission submission) {
        Optional<JobResult> stored = job.view
                .result()
                .map(result -> storedProofs.confirmed(job, result, () -> Optional.of(statement(submission))));
        if (stored.filter(result -> result.outcome() != JobResult.Outcome.COMPLETED)
                .isPresent()) {
            return Optional.empty();
        }
        Optional<Ticket> ticket = await(actor.join(job, submission.replyTo()));
        if (ticket.isPresent()) {
            metrics.joined();
            submission.replyTo().ifPresent(address -> payloads.owe(job.info, address));
        }
        return ticket;
    }

    private Ticket add(Draft draft, Submission submission) {
        var job = new Job(draft.info(), AttemptHistory.NONE);
        submission.replyTo().ifPresent(job.owed::add);
        if (draft.fault().isEmpty()) {
            job.request = payloads.accept(job.info, submission.request(), job.rows());
        }
        Ticket ticket = await(actor.add(job, draft.fault()));
        // Such a job has no request to keep, so it is accepted once its failure is stored.
        draft.fault().ifPresent(_ -> await(job.watch()));
        return ticket;
    }

    private Optional<String> keyId(String circuit) {
        try {
            return Optional.of(parameters.key(CircuitId.parse(circuit)).id());
        } catch (SluiceException _) {
            return Optional.empty();
        }
    }

    private static <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.orTimeout(ACTOR_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof TimeoutException
                    ? new RefusedException("the gateway's actor does not answer")
                    : e;
        }
    }

    private long count(boolean running) {
        return unfinishedJobs().stream()
                .filter(job -> !job.info().spare() && (job.state() == JobView.State.RUNNING) == running)
                .count();
    }
}
