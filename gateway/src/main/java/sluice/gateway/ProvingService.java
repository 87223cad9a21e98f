package sluice.gateway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import sluice.actors.AdminClient;
import sluice.actors.AttemptHost;
import sluice.actors.AttemptSettings;
import sluice.actors.NodeRuntime;
import sluice.actors.attempts.AttemptHistory;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.RefusedException;
import sluice.gateway.jobs.Submission;
import sluice.gateway.store.DataFolder;
import sluice.gateway.store.JobStore;
import sluice.gateway.store.Spool;

/**
 * The gateway as its callers see it: requests go in, and verified proofs come out.
 *
 * <p>It admits, stores and checks jobs, and its Gateway actor (the site's {@link AttemptHost}) has their partitions
 * proved. It does not depend on an actor system being up: jobs are taken and held before one starts, and across its
 * restarts. All methods are safe from any thread. Close it before its site.
 */
public final class ProvingService implements AutoCloseable {
    private final JobMetrics metrics = new JobMetrics();
    private final JobTable table = new JobTable(this::stop);
    private final DataFolder folder;
    private final Journal journal;
    private final Payloads payloads;
    private final JobRunner runner;
    private final AdminClient admin;

    private ProvingService(
            GatewaySettings settings, DataFolder folder, NodeRuntime runtime, AttemptSettings dispatch, Path keyFolder)
            throws IOException {
        this.folder = folder;
        var spool = new Spool(folder.spool());
        var store = new JobStore(folder.store());
        List<JobStore.StoredJob> stored = store.load();
        journal = new Journal(store, table);
        payloads = new Payloads(spool, store, settings);
        admin = runtime.admin();
        var dispatcher = new AttemptHost(runtime, dispatch, journal);
        restore(stored);
        runner = new JobRunner(settings, table, journal, payloads, new VerifyingKeys(keyFolder), dispatcher, metrics);
        table.unfinished().forEach(runner::start);
        metrics.gauge("cuzk.gpu.workers", "Provers that are in touch", dispatcher::provers);
        metrics.gauge("cuzk.queue.depth", "Jobs that have not started", () -> count(false));
        metrics.gauge("cuzk.running.jobs", "Jobs being proved", () -> count(true));
        metrics.gauge("sluice.spool.bytes", "The part of the spool limit in use", payloads::spooledBytes);
    }

    /**
     * Opens the store, resumes its unfinished jobs, and adds the Gateway actor and the Finalizer to {@code site}.
     *
     * @param keyFolder holds the {@code .vk} files under their official names
     */
    public static ProvingService open(
            GatewaySettings settings, NodeRuntime runtime, AttemptSettings dispatch, Path keyFolder)
            throws IOException {
        var folder = new DataFolder(settings.dataDir());
        try {
            return new ProvingService(settings, folder, runtime, dispatch, keyFolder);
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    private void restore(List<JobStore.StoredJob> stored) throws IOException {
        List<Job> jobs = stored.stream().map(JobStore.StoredJob::toJob).toList();
        jobs.stream()
                .filter(job -> job.result().isPresent())
                .sorted(Comparator.comparingLong(Job::endedAt))
                .forEach(job -> table.end(job, job.result().orElseThrow()));
        jobs.stream().filter(job -> job.result().isEmpty()).forEach(table::restore);
        payloads.restore(table.unfinished().stream().map(Job::info).toList());
    }

    /**
     * Accepts a job, or joins an equal one that is unfinished or has completed. It blocks until the job is on the disk;
     * WinningPoSt alone is not written first. A request that cannot be proved becomes a job that fails.
     *
     * @throws RefusedException if the spool or the disk is full
     */
    public Ticket submit(Submission submission) {
        if (runner.isClosed()) {
            throw new RefusedException("the gateway has stopped");
        }
        Draft draft = Draft.of(submission);
        var job = new Job(draft.info(), AttemptHistory.NONE);
        JobTable.Claim claim = table.claim(job);
        if (claim.fresh()) {
            admit(job, draft, claim.stored());
        }
        try {
            claim.stored().join();
        } catch (CompletionException e) {
            metrics.refused();
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        if (!claim.fresh()) {
            metrics.joined();
        }
        return claim.ticket();
    }

    private void admit(Job job, Draft draft, CompletableFuture<Void> stored) {
        if (draft.fault().isPresent()) {
            runner.fail(job, draft.fault().get());
            // Such a job has no payload to keep, so it is accepted once its failure is stored.
            var _ = job.whenEnded().thenRun(() -> stored.complete(null));
            return;
        }
        try {
            payloads.accept(job.info(), draft.request());
            stored.complete(null);
            runner.start(job);
        } catch (RuntimeException | OutOfMemoryError e) {
            table.discard(job);
            stored.completeExceptionally(e);
        }
    }

    /** The result of a job, now or when it ends; empty if the id is unknown or has expired. Waiting is no claim on it. */
    public Optional<CompletableFuture<JobResult>> result(String jobId) {
        return table.watch(jobId);
    }

    /**
     * Withdraws the oldest claim on a job. Work stops with the last.
     *
     * @return whether this stopped a job that had begun to be proved; it completes once that is stored
     */
    public CompletableFuture<Boolean> cancel(String jobId) {
        Optional<Job> job = table.find(jobId);
        boolean running = job.isPresent() && job.get().state() == JobView.State.RUNNING;
        if (job.isEmpty() || !table.cancelOldest(jobId)) {
            return CompletableFuture.completedFuture(false);
        }
        return job.get().whenEnded().thenApply(result -> running && result.outcome() == JobResult.Outcome.CANCELLED);
    }

    /** Stops a job for all its callers. The future completes once the job has ended, however it does, and that is stored. */
    public CompletableFuture<Void> cancelForAll(String jobId) {
        return table.cancelAll(jobId);
    }

    private void stop(Job job, String reason) {
        runner.cancel(job, reason);
    }

    public Optional<JobView> job(String jobId) {
        return table.find(jobId).map(Job::view);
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
        return table.unfinished().stream().map(Job::view).toList();
    }

    /** Completes when no job is unfinished. Stop the listener first, or new jobs can put that off for ever. */
    public CompletableFuture<Void> drain() {
        return table.whenIdle();
    }

    /** Reads a circuit's verifying key now, and so spares its first job the time. */
    public void loadKey(CircuitId circuit) {
        runner.loadKey(circuit);
    }

    /**
     * Takes a made-up request through admission's and the check's code, without making a job of it. The first check in a
     * process derives hash constants and runs uncompiled, and a WinningPoSt should not be the one to pay for that.
     */
    public void warmUp(CircuitId circuit) {
        loadKey(circuit);
        Draft rehearsal = Draft.of(Submission.of("", Fixtures.create(circuit, 1)));
        CheckedRequest checked = CheckedRequest.check(rehearsal.request());
        checked.partitionInput(0);
        checked.publicInputs(0);
    }

    public JobMetrics metrics() {
        return metrics;
    }

    /** The provers' status and controls. */
    public AdminClient admin() {
        return admin;
    }

    private long count(boolean running) {
        return table.unfinished().stream()
                .filter(job -> (job.state() == JobView.State.RUNNING) == running)
                .count();
    }

    /** Unfinished jobs stay in the store, and are resumed by the next service to open it. */
    @Override
    public void close() {
        runner.close();
        journal.close();
        try {
            folder.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
