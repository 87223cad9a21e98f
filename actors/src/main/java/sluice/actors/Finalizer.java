package sluice.actors;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import sluice.actors.host.ActorHost;
import sluice.actors.host.Threads;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;

/**
 * Turns a device's sums into a blinded proof and runs the pairing check (Groth, "On the Size of Pairing-based
 * Non-interactive Arguments", section 3.2), on threads of its own for each class of work.
 *
 * <p>Sums hold one of its credits until their verdict. Its gateway starts no more attempts than there are credits, and
 * repeats {@link Finalize} on every tick until it is answered. So when the Finalizer throws it simply forgets all, and
 * is asked again.
 */
final class Finalizer extends ActorHost<Finalizer.Finalize> {
    record Finalize(AttemptId attempt, WorkClass work, PartitionSource job, GroupSums sums, String replyTo)
            implements Message.Local {}

    sealed interface Verdict extends Message.Local {
        AttemptId attempt();
    }

    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Verified(AttemptId attempt, byte[] proof, long millis) implements Verdict {}

    /** The sums do not prove the statement. */
    record Rejected(AttemptId attempt) implements Verdict {}

    /** The job's key or public inputs cannot be had, or its request has turned out to be false. */
    record Unreadable(AttemptId attempt, Throwable failure) implements Verdict {}

    private final AttemptSettings settings;
    private final Map<WorkClass, ExecutorService> pools;
    private final Map<AttemptId, WorkClass> pending = new HashMap<>();

    /** The verdicts of this tick and of the one before, for a repeat that has crossed its answer. */
    private Map<AttemptId, Verdict> latest = new HashMap<>();

    private Map<AttemptId, Verdict> earlier = Map.of();
    private long accepted;
    private long rejected;
    private long busyMillis;

    Finalizer(NodeRuntime runtime, AttemptSettings settings) {
        super(runtime.nameOf("finalizer"), Role.FINALIZER, Finalize.class, runtime.timing());
        this.settings = settings;
        this.pools = Threads.poolsByClass("finalizer", settings.threads());
    }

    @Override
    protected void receive(Finalize request, long now) {
        Credits credits = settings.policy().credits();
        Verdict given = latest.getOrDefault(request.attempt, earlier.get(request.attempt));
        if (given != null) {
            send(request.replyTo, given);
            return;
        } else if (pending.containsKey(request.attempt) || held(request.work) >= credits.of(request.work)) {
            return;
        }
        pending.put(request.attempt, request.work);
        whenDone(
                CompletableFuture.supplyAsync(() -> judge(request), requireNonNull(pools.get(request.work)))
                        .orTimeout(timing().stall(), TimeUnit.MILLISECONDS)
                        .exceptionally(failure -> new Unreadable(request.attempt, failure)),
                (verdict, _) -> answer(request, verdict));
    }

    @Override
    protected void tick(long now) {
        earlier = latest;
        latest = new HashMap<>();
    }

    @Override
    protected void recover(Throwable failure, long now) {
        pending.clear();
    }

    @Override
    protected Status status(long now) {
        return new FinalizerStatus(name(), settings.threads(), pending.size(), accepted, rejected, busyMillis);
    }

    @Override
    public void close() {
        pools.values().forEach(ExecutorService::shutdownNow);
    }

    private long held(WorkClass work) {
        return pending.values().stream().filter(work::equals).count();
    }

    private static Verdict judge(Finalize request) {
        long start = System.nanoTime();
        VerifyingKey key = request.job.key();
        List<Fr> inputs = request.job.publicInputs(request.attempt.partition());
        return Proof.unblinded(request.sums, key)
                .map(plain -> request.job.blinded() ? plain.blind(key) : plain)
                .filter(candidate -> new Verifier(key).verify(candidate, inputs))
                .<Verdict>map(proof -> new Verified(request.attempt, proof.toBytes(), Threads.millisSince(start)))
                .orElseGet(() -> {
                    request.job.requireSound();
                    return new Rejected(request.attempt);
                });
    }

    private void answer(Finalize request, Verdict verdict) {
        pending.remove(request.attempt);
        send(request.replyTo, verdict);
        latest.put(request.attempt, verdict);
        if (verdict instanceof Verified verified) {
            accepted++;
            busyMillis += verified.millis;
        } else if (verdict instanceof Rejected) {
            rejected++;
        }
    }
}
