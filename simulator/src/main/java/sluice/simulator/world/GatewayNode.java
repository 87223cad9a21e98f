package sluice.simulator.world;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.AttemptTracker;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.GatewayOrders;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Ending;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Blame;
import sluice.actors.protocol.Message.Presence;
import sluice.actors.protocol.Message.ToGateway;
import sluice.actors.protocol.StateMachine;
import sluice.groth16.prover.GroupSums;

/** A real {@link AttemptTracker}, with time in place of a disk and a Finalizer. */
public final class GatewayNode extends SimulatedNode implements GatewayOrders {
    private static final BufferRef INPUT = new BufferRef("", "", 0, 0);

    public final Disk disk;

    private final AttemptTracker tracker;
    private final Set<AttemptId> inputs = new HashSet<>();
    private final int[] checking = new int[WorkClass.values().length];
    /** When each of the Finalizer's sealing threads is next free. */
    private final PriorityQueue<Long> threadsFreeAt = new PriorityQueue<>();

    GatewayNode(SimulatedMachine machine, Disk disk) {
        super(machine, "gateway");
        this.disk = disk;
        this.tracker = new AttemptTracker(plan.timing(), plan.policyInForce(), this);
        threadsFreeAt.addAll(Collections.nCopies(plan.finalizerThreads, 0L));
    }

    @Override
    public StateMachine<ToGateway> stateMachine() {
        return tracker;
    }

    @Override
    void receive(Message message, long now) {
        tracker.receive((ToGateway) message, now);
    }

    @Override
    void begin() {
        disk.endOpenAttempts(Ending.GATEWAY_LOST);
        List.copyOf(disk.jobs.values()).forEach(job -> tracker.submit(job.spec, job.history(), machine.now()));
    }

    @Override
    boolean idle() {
        return inputs.isEmpty() && tracker.status(machine.now()).creditsInUse().total() == 0;
    }

    @Override
    void leaveInOrder() {
        disk.endOpenAttempts(Ending.STOPPED);
    }

    @Override
    void tick() {
        if (plan.bug == Bug.NO_LAST_WORKER) {
            var spare = new Peer("spare/synth", "spare", 0, "");
            receive(new Presence(spare, Role.SYNTH, machine.now(), Plan.offer(plan.synthSlots, false)), machine.now());
        }
        super.tick();
    }

    Optional<String> whyUnprovable(String circuit) {
        return plan.bug == Bug.BLIND_READINESS && tracker.provers(machine.now()) > 0
                ? Optional.empty()
                : tracker.whyUnprovable(circuit, plan.work(circuit), "", machine.now());
    }

    void accept(JobSpec job) {
        disk.jobs.put(job.id(), new Disk.Entry(job));
        tracker.submit(job, AttemptHistory.NONE, machine.now());
    }

    void cancel(String job) {
        tracker.cancel(job, machine.now());
    }

    public void stallFinalizer(long millis) {
        world.judge.count(Fault.STALLED_FINALIZER);
        threadsFreeAt.clear();
        threadsFreeAt.addAll(Collections.nCopies(plan.finalizerThreads, world.agenda.now() + millis));
    }

    @Override
    public void prepare(JobSpec job, AttemptRecord record) {
        requireCurrentEpoch(job, record.attempt());
        write(job, entry -> entry.attempts.put(record.attempt(), record), now -> {
            world.judge.recorded(record.attempt());
            inputs.add(record.attempt());
            tracker.prepared(record.attempt(), INPUT, now);
        });
    }

    @Override
    public void dropInput(AttemptId attempt) {
        inputs.remove(attempt);
    }

    @Override
    public void check(JobSpec job, AttemptId attempt, GroupSums sums) {
        WorkClass work = job.work();
        int credits = plan.policy.credits().of(work);
        if (++checking[work.ordinal()] > credits) {
            world.judge.violation("%s holds %d %s sums on %d credits"
                    .formatted(self.name(), checking[work.ordinal()], work, credits));
        }
        world.meters.finalizing.add(plan.finalizing);
        after(work == WorkClass.SEALING ? queueForThread() : plan.finalizing, now -> {
            checking[work.ordinal()]--;
            if (Judge.proves(sums.a(), attempt.job(), attempt.partition())) {
                tracker.verified(attempt, sums.a(), plan.finalizing, now);
            } else {
                tracker.rejected(attempt, now);
            }
        });
    }

    @Override
    public void commit(JobSpec job, AttemptId attempt, PartitionProof proof) {
        write(job, entry -> entry.proofs.add(proof), now -> {
            world.meters.partitions.add(1);
            world.judge.committed(job, attempt);
            tracker.committed(attempt, now);
        });
    }

    @Override
    public void attemptEnded(JobSpec job, AttemptRecord record) {
        world.trace(self, record);
        if (plan.bug == Bug.HASTY_BLAME && record.ending() == Ending.BAD_PROOF) {
            world.workers()
                    .filter(worker -> worker.self.name().equals(record.gpu()))
                    .forEach(gpu -> send(gpu.self, new Blame(record.attempt(), record.reason())));
        }
        write(job, entry -> entry.attempts.put(record.attempt(), record), _ -> {});
    }

    @Override
    public void jobEnded(JobSpec job, Conclusion outcome) {
        disk.jobs.remove(job.id());
        world.judge.ended(job, outcome);
    }

    private long queueForThread() {
        long now = world.agenda.now();
        long done = Math.max(now, threadsFreeAt.remove()) + plan.finalizing;
        threadsFreeAt.add(done);
        return done - now;
    }

    private void write(JobSpec job, Consumer<Disk.Entry> change, LongConsumer then) {
        boolean durable = job.work() != WorkClass.WINNING;
        after(durable ? plan.disk : 0, now -> {
            if (durable) {
                disk.write(job.id(), change);
            }
            then.accept(now);
        });
    }
}
