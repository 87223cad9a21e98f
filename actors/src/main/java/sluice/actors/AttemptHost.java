package sluice.actors;

import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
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
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.ToGateway;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.Status;
import sluice.groth16.prover.GroupSums;

/**
 * The half of a gateway's actor that knows nothing of Filecoin or of a store: an {@link AttemptTracker}, the inputs
 * that it lends to synthesis, and its Finalizer. The subclass owns the jobs. The tracker calls it in the middle of its
 * own steps, so {@link #record}, {@link #commit} and {@link #concluded} must not call the tracker.
 */
public abstract class AttemptHost extends ActorHost<Message> {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptHost.class);

    private static final Set<Ending> ROUTINE =
            EnumSet.of(Ending.PROVED, Ending.CANCELLED, Ending.REFUSED, Ending.STOPPED);

    private record Unverified(JobSpec job, PartitionSource source, GroupSums sums) {}

    private final AttemptSettings settings;
    private final Buffers buffers;
    private final Finalizer finalizer;
    private final Map<WorkClass, ExecutorService> readers;
    private final Map<AttemptId, Buffer> inputs = new HashMap<>();
    private final Map<AttemptId, Unverified> finalizing = new HashMap<>();
    private AttemptTracker tracker;
    private volatile int provers;

    protected AttemptHost(NodeRuntime runtime, AttemptSettings settings) {
        super(runtime.nameOf("gateway"), Role.GATEWAY, Message.class, runtime.timing());
        this.settings = settings;
        this.buffers = runtime.buffers();
        this.tracker = new AttemptTracker(timing(), settings.policy(), new Orders());
        this.finalizer = new Finalizer(runtime, settings);
        this.readers = Threads.poolsByClass("input", settings.threads());
        runtime.add(finalizer);
        runtime.add(this);
    }

    /** How many GpuWorkers were in touch at the last tick. */
    public final int provers() {
        return provers;
    }

    @Override
    public void close() {
        readers.values().forEach(ExecutorService::shutdownNow);
    }

    /** Of a job that the tracker has. */
    protected abstract PartitionSource source(JobSpec job);

    /** Called before an attempt starts, which waits for the future, and again with its ending, even after its job's. */
    protected abstract CompletableFuture<?> record(JobSpec job, AttemptRecord attempt);

    /** The partition is done when the future completes. */
    protected abstract CompletableFuture<?> commit(JobSpec job, PartitionProof proof);

    /** Called once for each job that was given to the tracker. */
    protected abstract void concluded(JobSpec job, Conclusion conclusion);

    /** A source has thrown, or has not answered. If the tracker still has its job, that must be taken out. */
    protected abstract void unreadable(JobSpec job, PartitionSource source, Throwable failure, long now);

    /** The tracker has been replaced by an empty one, and every unfinished job must be given to it again. */
    protected abstract void resume();

    protected final AttemptTracker tracker() {
        return tracker;
    }

    @Override
    protected final void join(Peer self, Outbox outbox, long now) {
        tracker.join(self, outbox, now);
    }

    @Override
    protected final void receive(Message message, long now) {
        if (message instanceof Finalizer.Verdict verdict) {
            hear(verdict, now);
        } else if (message instanceof ToGateway remote) {
            tracker.receive(remote, now);
        }
    }

    @Override
    protected void tick(long now) {
        tracker.tick(now);
        provers = tracker.provers(now);
        finalizing.forEach(this::askFinalizer);
    }

    @Override
    protected final void recover(Throwable failure, long now) {
        inputs.values().forEach(Buffer::retire);
        inputs.clear();
        finalizing.clear();
        tracker = new AttemptTracker(timing(), settings.policy(), new Orders());
        resume();
    }

    @Override
    protected final Status status(long now) {
        return tracker.status(now);
    }

    private void askFinalizer(AttemptId attempt, Unverified held) {
        var request = new Finalizer.Finalize(
                attempt, held.job.work(), held.source, held.sums, address().orElseThrow());
        finalizer.address().ifPresent(address -> send(address, request));
    }

    private void hear(Finalizer.Verdict verdict, long now) {
        Unverified held = finalizing.remove(verdict.attempt());
        if (held == null) {
            return;
        }
        switch (verdict) {
            case Finalizer.Verified(AttemptId attempt, byte[] proof, long millis) ->
                tracker.verified(attempt, proof, millis, now);
            case Finalizer.Rejected(AttemptId attempt) -> tracker.rejected(attempt, now);
            case Finalizer.Unreadable(AttemptId attempt, Throwable failure) -> {
                unreadable(held.job, held.source, failure, now);
                tracker.rejected(attempt, now); // Its job is out, so this only returns the credit.
            }
        }
    }

    private final class Orders implements GatewayOrders {
        @Override
        public void prepare(JobSpec job, AttemptRecord record) {
            AttemptId attempt = record.attempt();
            LOG.debug("Attempt {} starts on {} and {}", attempt, record.synth(), record.gpu());
            PartitionSource source = source(job);
            CompletableFuture<byte[]> input = CompletableFuture.supplyAsync(
                            () -> source.input(attempt.partition()), readers.get(job.work()))
                    .orTimeout(timing().stall(), TimeUnit.MILLISECONDS);
            whenDone(CompletableFuture.allOf(record(job, record), input.exceptionally(_ -> null)), (_, now) -> {
                if (input.isCompletedExceptionally()) {
                    unreadable(job, source, input.exceptionNow(), now);
                } else {
                    Buffer buffer = buffers.open(MemorySegment.ofArray(input.resultNow()), () -> {});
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
            var held = new Unverified(job, source(job), sums);
            finalizing.put(attempt, held);
            askFinalizer(attempt, held);
        }

        @Override
        public void commit(JobSpec job, AttemptId attempt, PartitionProof proof) {
            whenDone(AttemptHost.this.commit(job, proof), (_, now) -> tracker.committed(attempt, now));
        }

        @Override
        public void attemptEnded(JobSpec job, AttemptRecord record) {
            Ending ending = record.ending();
            if (!ROUTINE.contains(ending)) {
                LOG.warn("Attempt {} ended as {}: {}", record.attempt(), ending, record.reason());
            } else {
                LOG.debug("Attempt {} ended as {}", record.attempt(), ending);
            }
            whenDone(record(job, record), (_, _) -> {});
        }

        @Override
        public void jobEnded(JobSpec job, Conclusion conclusion) {
            concluded(job, conclusion);
        }
    }
}
