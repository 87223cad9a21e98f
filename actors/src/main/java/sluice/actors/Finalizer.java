package sluice.actors;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import sluice.actors.host.ActorHost;
import sluice.actors.host.Threads;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.StateMachine;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;

/**
 * Turns a device's sums into a proof and runs the pairing check, off the device's time and off every dispatcher. Its
 * queue is bounded by the credits that its gateway's {@link JobBook} holds for it.
 */
final class Finalizer extends ActorHost implements StateMachine {
    /** The proof, or null if the sums do not prove the statement. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Verdict(byte @Nullable [] proof, long millis) {}

    private final int threads;
    private final Map<WorkClass, ExecutorService> pools;
    private int pending;
    private long accepted;
    private long rejected;
    private long busyMillis;

    Finalizer(NodeRuntime runtime, int threads) {
        super(runtime.nameOf("finalizer"), Role.FINALIZER, runtime.timing());
        this.threads = threads;
        this.pools = Threads.poolsByClass("finalizer", threads);
    }

    /** Any thread may call this. It fails if the job's key or public inputs cannot be had. */
    CompletableFuture<Verdict> check(WorkClass work, JobData job, int partition, GroupSums sums) {
        post(_ -> pending++);
        return CompletableFuture.supplyAsync(() -> judge(job, partition, sums), pools.get(work))
                .whenComplete((verdict, _) -> post(_ -> count(verdict)));
    }

    private static Verdict judge(JobData job, int partition, GroupSums sums) {
        long start = System.nanoTime();
        VerifyingKey key = job.key();
        List<Fr> inputs = job.publicInputs(partition);
        byte[] proof = Proof.unblinded(sums, key)
                .map(plain -> job.blinded() ? plain.blind(key) : plain)
                .filter(candidate -> new Verifier(key).verify(candidate, inputs))
                .map(Proof::toBytes)
                .orElse(null);
        return new Verdict(proof, Threads.millisSince(start));
    }

    private void count(@Nullable Verdict verdict) {
        pending--;
        if (verdict != null && verdict.proof != null) {
            accepted++;
        } else {
            rejected++;
        }
        busyMillis += verdict == null ? 0 : verdict.millis;
    }

    @Override
    public void join(Peer self, Outbox outbox, long now) {}

    @Override
    public void receive(Message message, long now) {}

    @Override
    public void tick(long now) {}

    @Override
    protected StateMachine party() {
        return this;
    }

    @Override
    protected Status status(long now) {
        return new FinalizerStatus(name(), threads, pending, accepted, rejected, busyMillis);
    }

    @Override
    public void close() {
        pools.values().forEach(ExecutorService::shutdownNow);
    }
}
