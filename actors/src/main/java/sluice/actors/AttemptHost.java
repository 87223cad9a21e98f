package sluice.actors;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.AttemptTracker;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.GatewayOrders;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.bulk.Buffer;
import sluice.actors.bulk.Buffers;
import sluice.actors.host.ActorHost;
import sluice.actors.host.Threads;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.StateMachine;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.groth16.prover.GroupSums;

/**
 * Gets a gateway's accepted jobs proved: a {@link AttemptTracker} with its Finalizer, its input buffers and its log. Any
 * thread may call it, and its futures complete off the actors' threads.
 */
public final class AttemptHost extends ActorHost {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptHost.class);

    private record Accepted(JobData data, CompletableFuture<Conclusion> outcome) {}

    private final Buffers buffers;
    private final JobLog log;
    private final AttemptTracker tracker;
    private final Finalizer finalizer;
    private final Map<WorkClass, ExecutorService> readers;
    private final ExecutorService writer = Threads.pool("job-log", 1);
    private final ExecutorService replies = Threads.pool("replies", 2);
    private final Map<String, Accepted> jobs = new HashMap<>();
    private final Map<AttemptId, Buffer> inputs = new HashMap<>();
    private volatile int provers;

    public AttemptHost(NodeRuntime runtime, AttemptSettings settings, JobLog log) {
        super(runtime.nameOf("gateway"), Role.GATEWAY, runtime.timing());
        this.buffers = runtime.buffers();
        this.log = log;
        this.tracker = new AttemptTracker(runtime.timing(), settings.policy(), new Orders());
        this.finalizer = new Finalizer(runtime, settings.threads());
        this.readers = Threads.poolsByClass("input", settings.threads());
        runtime.add(finalizer);
        runtime.add(this);
    }

    /** The future completes once, when the job ends. It fails only if a job of that id is already here. */
    public CompletableFuture<Conclusion> submit(JobSpec job, JobData data, AttemptHistory history) {
        var outcome = new CompletableFuture<Conclusion>();
        post(now -> {
            if (jobs.putIfAbsent(job.id(), new Accepted(data, outcome)) == null) {
                tracker.submit(job, history, now);
            } else {
                outcome.completeExceptionally(new IllegalArgumentException("job " + job.id() + " is already here"));
            }
        });
        return outcome;
    }

    /** Stops all work on a job. True if any had started, and false if it was still queued or is not here. */
    public CompletableFuture<Boolean> cancel(String job) {
        return answer(now -> tracker.cancel(job, now));
    }

    public CompletableFuture<GatewayStatus> status() {
        return answer(tracker::status);
    }

    /** How many GpuWorkers were in touch at the last tick. */
    public int provers() {
        return provers;
    }

    @Override
    protected void onTick(long now) {
        provers = tracker.provers(now);
    }

    @Override
    protected StateMachine party() {
        return tracker;
    }

    @Override
    protected Status status(long now) {
        return tracker.status(now);
    }

    /** Finishes the log's pending writes. Unfinished jobs stay unfinished, for the next start to find. */
    @Override
    public void close() {
        readers.values().forEach(ExecutorService::shutdownNow);
        writer.close();
        replies.shutdown();
    }

    private <T> CompletableFuture<T> answer(LongFunction<T> question) {
        var answer = new CompletableFuture<T>();
        post(now -> reply(answer, question.apply(now)));
        return answer;
    }

    private <T> void reply(CompletableFuture<T> future, T value) {
        replies.execute(() -> future.complete(value));
    }

    /** Runs an event on the actor when a future completes, with null for its value if it failed, which fails the job. */
    private <T> void then(CompletableFuture<T> future, JobSpec job, BiConsumer<@Nullable T, Long> event) {
        var _ = future.whenComplete((value, failure) -> post(now -> {
            if (failure != null) {
                tracker.fail(job.id(), Threads.reason(failure), now);
            }
            event.accept(value, now);
        }));
    }

    private CompletableFuture<Void> write(JobSpec job, Runnable entry) {
        return job.work() == WorkClass.WINNING
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.runAsync(entry, writer);
    }

    private JobData data(JobSpec job) {
        return requireNonNull(jobs.get(job.id())).data;
    }

    private final class Orders implements GatewayOrders {
        @Override
        public void prepare(JobSpec job, AttemptRecord record) {
            AttemptId attempt = record.attempt();
            LOG.debug("Attempt {} starts on {} and {}", attempt, record.synth(), record.gpu());
            JobData data = data(job);
            CompletableFuture<byte[]> recordedInput = CompletableFuture.supplyAsync(
                            () -> data.input(attempt.partition()), readers.get(job.work()))
                    .thenCombine(write(job, () -> log.record(record)), (input, _) -> input);
            then(recordedInput, job, (input, now) -> {
                if (input != null) {
                    Buffer buffer = buffers.open(MemorySegment.ofArray(input), () -> {});
                    inputs.put(attempt, buffer);
                    tracker.prepared(attempt, buffer.ref(), now);
                }
            });
        }

        @Override
        public void dropInput(AttemptId attempt) {
            Optional.ofNullable(inputs.remove(attempt)).ifPresent(Buffer::retire);
        }

        @Override
        public void check(JobSpec job, AttemptId attempt, GroupSums sums) {
            then(finalizer.check(job.work(), data(job), attempt.partition(), sums), job, (verdict, now) -> {
                byte[] proof = verdict == null ? null : verdict.proof();
                if (verdict != null && proof != null) {
                    tracker.verified(attempt, proof, verdict.millis(), now);
                } else {
                    tracker.rejected(attempt, now);
                }
            });
        }

        @Override
        public void commit(JobSpec job, AttemptId attempt, PartitionProof proof) {
            then(write(job, () -> log.commit(job.id(), proof)), job, (_, now) -> tracker.committed(attempt, now));
        }

        @Override
        public void attemptEnded(JobSpec job, AttemptRecord record) {
            Ending ending = record.ending();
            if (ending != Ending.PROVED && ending != Ending.CANCELLED && ending != Ending.REFUSED) {
                LOG.warn("Attempt {} ended as {}: {}", record.attempt(), ending, record.reason());
            } else {
                LOG.debug("Attempt {} ended as {}", record.attempt(), ending);
            }
            then(write(job, () -> log.record(record)), job, (_, _) -> {});
        }

        @Override
        public void jobEnded(JobSpec job, Conclusion outcome) {
            reply(requireNonNull(jobs.remove(job.id())).outcome, outcome);
        }
    }
}
