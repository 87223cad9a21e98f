package sluice.gateway;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import sluice.actors.AttemptHost;
import sluice.actors.JobData;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.FaultySectorsException;
import sluice.filecoin.statement.Statement;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;

/** Takes an accepted job through its check and the provers to a stored result, and at last expires that. */
final class JobRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
    private static final byte[] NO_PROOF = {};

    private final GatewaySettings settings;
    private final JobTable table;
    private final Journal journal;
    private final Payloads payloads;
    private final VerifyingKeys keys;
    private final AttemptHost dispatcher;
    private final JobMetrics metrics;
    private final CheckQueue checks;

    /** Stores results and expires them, so that no actor waits for the disk. */
    private final ScheduledThreadPoolExecutor clerk = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("job-results").daemon().factory(), new ThreadPoolExecutor.DiscardPolicy());

    private volatile boolean closed;

    JobRunner(
            GatewaySettings settings,
            JobTable table,
            Journal journal,
            Payloads payloads,
            VerifyingKeys keys,
            AttemptHost dispatcher,
            JobMetrics metrics) {
        this.settings = settings;
        this.table = table;
        this.journal = journal;
        this.payloads = payloads;
        this.keys = keys;
        this.dispatcher = dispatcher;
        this.metrics = metrics;
        this.checks = new CheckQueue(settings.checkThreads());
        var _ = clerk.scheduleWithFixedDelay(this::tidy, 1, 1, TimeUnit.SECONDS);
    }

    /** Runs a job whose payload has been kept. */
    void start(Job job) {
        checks.add(job.spec(""), () -> {
            try {
                if (job.result().isEmpty()) {
                    checkAndDispatch(job);
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                fail(job, e);
            }
        });
    }

    /** Reads a key ahead of the first job that needs it. */
    void loadKey(CircuitId circuit) {
        keys.of(circuit);
    }

    private void checkAndDispatch(Job job) throws IOException {
        JobInfo info = job.info();
        long startedAt = System.currentTimeMillis();
        VerifyingKeys.Key key = keys.of(CircuitId.parse(info.circuit()));
        Statement statement = payloads.check(info).statement();
        job.checked(startedAt, System.currentTimeMillis());
        var _ = dispatcher
                .submit(job.spec(key.id()), new Data(info, statement, key.key(), payloads), job.history())
                .whenComplete((outcome, failure) -> {
                    if (failure == null) {
                        conclude(job, outcome);
                    } else {
                        fail(job, failure);
                    }
                });
        // Registered after the submission, so that it also catches a cancel that came during the check.
        var _ = job.whenEnded().thenAccept(result -> {
            if (result.outcome() == Outcome.CANCELLED) {
                var _ = dispatcher.cancel(info.id());
            }
        });
    }

    private void conclude(Job job, Conclusion outcome) {
        switch (outcome) {
            case Conclusion.Completed completed -> {
                completed.partitions().forEach(job::commit);
                finish(job, Outcome.COMPLETED, completed.proof(), "", null);
            }
            case Conclusion.Failed failed -> fail(job, Diagnosis.of(failed.cause()), failed.reason());
            case Conclusion.Cancelled _ -> cancel(job, "cancelled");
        }
    }

    void cancel(Job job, String reason) {
        finish(job, Outcome.CANCELLED, NO_PROOF, reason, null);
    }

    void fail(Job job, Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        String message = String.valueOf(cause.getMessage());
        switch (cause) {
            case FaultySectorsException e -> fail(job, new Diagnosis(Cause.FAULTY_SECTORS, e.sectors()), message);
            case VerifyingKeys.UnusableException _ -> fail(job, Diagnosis.of(Cause.VERIFYING_KEY), message);
            case SluiceException _ -> fail(job, Diagnosis.of(Cause.REQUEST), message);
            case IOException e -> fail(job, Diagnosis.of(Cause.GATEWAY), "cannot read the spooled request: " + e);
            default -> {
                LOG.error("Job {} met a bug", job.info().id(), cause);
                fail(job, Diagnosis.of(Cause.GATEWAY), "internal error: " + cause);
            }
        }
    }

    private void fail(Job job, Diagnosis diagnosis, String reason) {
        finish(job, Outcome.FAILED, NO_PROOF, reason, diagnosis);
    }

    /** Callers hear of a result once it is on the disk, except that WinningPoSt's is stored afterwards. */
    private void finish(Job job, Outcome outcome, byte[] proof, String error, @Nullable Diagnosis diagnosis) {
        if (closed || !table.beginEnding(job)) {
            return;
        }
        var result = new JobResult(
                job.info().id(), outcome, proof, error, diagnosis, job.timings(System.currentTimeMillis()));
        if (job.info().kind() == ProofKind.WINNING_POST) {
            payloads.forget(job.info());
            clerk.execute(() -> journal.end(job.info(), result));
            announce(job, result);
        } else {
            clerk.execute(() -> {
                store(job.info(), result);
                announce(job, result);
            });
        }
    }

    /** If the result cannot be stored the request stays, so that a restart can still finish the job. */
    private void store(JobInfo job, JobResult result) {
        if (journal.end(job, result)) {
            payloads.release(job);
        } else {
            payloads.forget(job);
        }
    }

    private void announce(Job job, JobResult result) {
        metrics.ended(job, result);
        table.end(job, result);
        JobInfo info = job.info();
        LOG.atLevel(result.outcome() == Outcome.FAILED ? Level.WARN : Level.INFO)
                .addKeyValue("job", info.id())
                .log(
                        "Job {} ({} for miner {}, request {}) {} after {} ms{}",
                        info.id(),
                        info.kind().title(),
                        Long.toUnsignedString(info.miner()),
                        info.requestId().replaceAll("\\p{Cntrl}", "?"),
                        result.outcome(),
                        result.timings().totalMs(),
                        result.error().isEmpty() ? "" : ": " + result.error());
    }

    private void tidy() {
        table.stopAbandoned(settings.keepAbandoned());
        for (Job job : table.expire(settings.keepResults())) {
            if (journal.remove(job.info())) {
                payloads.release(job.info());
            }
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Jobs that are unfinished stay so in the store, whatever the provers say of them from now on. */
    @Override
    public void close() {
        closed = true;
        checks.close();
        clerk.close();
    }

    /** Public inputs come from the request's statement, never from a witness. */
    private record Data(JobInfo job, Statement statement, VerifyingKey key, Payloads payloads) implements JobData {
        @Override
        public byte[] input(int partition) {
            try {
                return payloads.input(job, partition);
            } catch (IOException e) {
                throw new SluiceException("cannot read the spooled request: " + e, e);
            }
        }

        @Override
        public List<Fr> publicInputs(int partition) {
            return statement.publicInputs(partition);
        }

        @Override
        public boolean blinded() {
            return job.blinded();
        }
    }
}
