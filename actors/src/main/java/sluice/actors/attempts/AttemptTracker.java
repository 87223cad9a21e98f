package sluice.actors.attempts;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Ending;
import sluice.actors.model.Epoch;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Order;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.model.Timing;
import sluice.actors.model.Want;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Announce;
import sluice.actors.protocol.Message.Assign;
import sluice.actors.protocol.Message.Doubt;
import sluice.actors.protocol.Message.Ended;
import sluice.actors.protocol.Message.GatewayReport;
import sluice.actors.protocol.Message.Presence;
import sluice.actors.protocol.Message.Progress;
import sluice.actors.protocol.Message.Proved;
import sluice.actors.protocol.Message.Stopped;
import sluice.actors.protocol.Message.ToGateway;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.Sender;
import sluice.actors.protocol.StateMachine;
import sluice.actors.protocol.Status.GatewayStatus;

/**
 * The gateway's side of the protocol. It alone starts and ends attempts, and it ends each job exactly once.
 *
 * <p>It tells the Coordinator what it wants, records each assignment before acting on it, and keeps the lease on the
 * GPU slot until the sums arrive. WinningPoSt skips the Coordinator and goes to several nodes at once.
 */
public final class AttemptTracker implements StateMachine<ToGateway> {
    /** The longest that a retry waits for a worker: the suspect that it is to test, or one that is no suspect. */
    private static final int PATIENCE_TICKS = 30;

    private final Timing timing;
    private final AttemptPolicy policy;
    private final GatewayOrders orders;
    private final Sender sender = new Sender();
    private final Accusations accusations;
    private final Lanes queue;
    private final Attempts attempts;
    private final Roster roster;
    private final Coverage coverage;
    private final WinningPlacer winningPlacer;

    public AttemptTracker(Timing timing, AttemptPolicy policy, GatewayOrders orders) {
        this.timing = timing;
        this.policy = policy;
        this.orders = orders;
        this.queue = new Lanes(policy.credits());
        this.attempts = new Attempts(policy.credits(), sender, orders, queue);
        this.roster = new Roster(timing, policy);
        this.coverage = new Coverage(roster, policy);
        this.accusations = new Accusations(timing, sender, roster, coverage);
        this.winningPlacer = new WinningPlacer(timing, roster, queue);
    }

    @Override
    public void join(Peer self, Outbox outbox, long now) {
        sender.join(self, outbox);
        attempts.all().stream().filter(attempt -> !attempt.proved()).forEach(attempts::cancel);
        report(true);
    }

    public void submit(JobSpec spec, AttemptHistory history, long now) {
        var job = new TrackedJob(spec, now);
        for (PartitionProof proof : history.proofs()) {
            Partition partition = job.partitions.get(proof.partition());
            partition.proof = proof;
            partition.committed = true;
        }
        history.attempts()
                .forEach(past -> job.partitions.get(past.attempt().partition()).recall(past, now));
        queue.add(job);
        if (job.done()) {
            end(job, job.completed());
        } else {
            review(job, now);
        }
        settle(now);
    }

    /** Ends a job as cancelled. Returns whether any of its partitions had started. */
    public boolean cancel(String id, long now) {
        return endById(id, new Conclusion.Cancelled(), now);
    }

    /** Ends a job for a reason of the gateway's own, such as an unreadable input. */
    public void fail(String id, String reason, long now) {
        endById(id, new Conclusion.Failed(Cause.GATEWAY, reason), now);
    }

    /** The attempt is on record, and its input is in a buffer. */
    public void prepared(AttemptId id, BufferRef input, long now) {
        Attempt attempt = attempts.get(id);
        if (attempt == null) {
            orders.dropInput(id);
            return;
        }
        attempt.order = new Order(id, attempt.spec(), attempt.alone, sender.self(), attempt.gpu, attempt.synth, input);
        attempt.stage = Stage.RESERVING;
        attempt.heardAt = now;
        attempts.reserve(attempt);
    }

    /** The proof passed the pairing check. The first to do so wins its partition. */
    public void verified(AttemptId id, byte[] proof, long millis, long now) {
        Attempt attempt = requireNonNull(attempts.get(id));
        if (!attempts.closeIfOrphan(attempt)) {
            Partition partition = attempt.partition;
            StageTimes times = attempt.times.atGateway(attempt.startedAt - partition.job.queuedAt, millis);
            partition.proof =
                    new PartitionProof(partition.index, proof, attempt.gpu.name(), attempt.synth.name(), times);
            attempt.stage = Stage.COMMITTING;
            List.copyOf(partition.open).stream()
                    .filter(other -> other != attempt)
                    .forEach(attempts::cancel);
            accusations.judge(attempt, now);
            queue.touch(partition.job);
            orders.commit(attempt.spec(), id, partition.proof);
        }
        settle(now);
    }

    /** The proof failed the pairing check. */
    public void rejected(AttemptId id, long now) {
        Attempt attempt = requireNonNull(attempts.get(id));
        if (!attempts.closeIfOrphan(attempt)) {
            sender.out().send(attempt.gpu, new Doubt(id));
            retry(
                    attempt,
                    Ending.BAD_PROOF,
                    "the proof from " + attempt.gpu.name() + " failed the pairing check, with a witness from "
                            + attempt.synth.name(),
                    now);
        }
        settle(now);
    }

    public void committed(AttemptId id, long now) {
        Attempt attempt = requireNonNull(attempts.get(id));
        if (!attempts.closeIfOrphan(attempt)) {
            attempt.partition.committed = true;
            attempts.close(attempt, Ending.PROVED, "");
            TrackedJob job = attempt.partition.job;
            if (job.done()) {
                end(job, job.completed());
            }
        }
        settle(now);
    }

    @Override
    public void receive(ToGateway message, long now) {
        switch (message) {
            case Announce announce -> learn(announce.epoch());
            case Assign assign -> assign(assign, now);
            case Presence presence -> hear(presence, now);
            case Progress progress -> atGpu(progress.attempt(), attempt -> progress(attempt, progress.stage(), now));
            case Proved proved -> atGpu(proved.attempt(), attempt -> check(attempt, proved));
            case Ended ended -> atGpu(ended.attempt(), attempt -> retry(attempt, ended.ending(), ended.reason(), now));
            case Stopped stopped -> excuse(stopped.process(), now);
        }
        settle(now);
    }

    @Override
    public void tick(long now) {
        for (Attempt attempt : attempts.all()) {
            if (attempt.atGpu() && now - attempt.heardAt <= timing.silence()) {
                attempts.reserve(attempt);
            } else {
                atGpu(attempt.id, lost -> retry(lost, Ending.GPU_LOST, lost.gpu.name() + " stopped answering", now));
            }
        }
        roster.forgetAbsent(now);
        accusations.tick(now);
        queue.all().forEach(job -> review(job, now));
        report(true);
        settle(now);
    }

    public GatewayStatus status(long now) {
        return new GatewayStatus(
                sender.self().name(),
                sender.epoch(),
                policy.credits(),
                attempts.inUse(),
                queue.backlogs(),
                attempts.all().stream().map(attempt -> attempt.describe(now)).toList());
    }

    /** How many GpuWorkers it has heard from lately. */
    public int provers(long now) {
        return (int) roster.known(Role.GPU).filter(gpu -> gpu.reachable(now)).count();
    }

    /**
     * Empty if a job of this circuit could be proved now: a reachable GPU worker that takes its class offers it under
     * this key, and synthesis that is in service can feed that worker. Otherwise, why not, for an operator.
     */
    public Optional<String> whyUnprovable(String circuit, WorkClass work, String keyId, long now) {
        return coverage.whyUnprovable(circuit, work, keyId, now);
    }

    /** The circuits that any GPU worker offers, or did before it went away, each with its class. */
    public SortedMap<String, WorkClass> offered() {
        return coverage.offered();
    }

    private void learn(Epoch epoch) {
        if (sender.learn(epoch)) {
            report(true);
        }
    }

    private void assign(Assign assign, long now) {
        learn(assign.epoch());
        TrackedJob job = queue.get(assign.attempt().job());
        if (job == null || sender.epoch().after(assign.epoch())) {
            return;
        }
        Partition partition = job.partitions.get(assign.attempt().partition());
        if (partition.nextNumber != assign.attempt().number()) {
            return;
        }
        boolean risky = !partition.badProofs.isEmpty()
                && partition.badProofs.size() == policy.badProofs() - 1
                && patient(partition, now)
                && accusations.needlesslyRisky(partition, assign.gpu(), assign.synth());
        if (risky && partition.ignoredNumber != partition.nextNumber) {
            // The last try is kept for a better pair. Only the repeat is declined, so that this recurs once a tick.
            partition.ignoredNumber = partition.nextNumber;
            return;
        }
        List<Peer> stopped =
                Stream.of(assign.gpu(), assign.synth()).filter(roster::stopped).toList();
        stopped.forEach(worker -> sender.out().toCoordinator(new Stopped(worker.process())));
        if (!risky
                && stopped.isEmpty()
                && job.mayStart(partition, policy.deaths())
                && attempts.hasCredit(job.spec.work())) {
            attempts.start(partition, assign.epoch(), assign.gpu(), assign.synth(), now);
        } else {
            // Passing over the number tells the Coordinator that this assignment is void.
            partition.nextNumber++;
            queue.touch(job);
        }
    }

    private boolean patient(Partition partition, long now) {
        return now - partition.lastBadProofAt <= PATIENCE_TICKS * timing.tick();
    }

    private void hear(Presence presence, long now) {
        if (presence.offer().hedge() && !presence.from().beside(sender.self())) {
            return;
        }
        Peer replaced = roster.hear(presence, now);
        if (replaced == null) {
            return;
        }
        String reason = replaced.name() + " restarted";
        // An actor that restarts within its process has not died.
        Ending ending = replaced.beside(presence.from()) ? Ending.GPU_FAILED : Ending.GPU_LOST;
        for (Attempt candidate : attempts.all()) {
            if (candidate.gpu.equals(replaced)) {
                atGpu(candidate.id, attempt -> retry(attempt, ending, reason, now));
            }
        }
    }

    /** Tries again what needed a process that was ordered to end, and takes back whatever its end has cost a job. */
    private void excuse(String process, long now) {
        if (!roster.stop(process, now)) {
            return;
        }
        for (TrackedJob job : queue.all()) {
            for (Partition partition : job.partitions) {
                if (partition.excuse(process)) {
                    queue.touch(job);
                }
            }
        }
        for (Attempt attempt : attempts.all()) {
            if (attempt.needs(process)) {
                Peer worker = attempt.gpu.process().equals(process) ? attempt.gpu : attempt.synth;
                attempts.close(attempt, Ending.STOPPED, worker.name() + " was stopped");
            }
        }
        // Before the report of those attempts, so that they are not assigned there again.
        sender.out().toCoordinator(new Stopped(process));
    }

    private void atGpu(AttemptId id, Consumer<Attempt> action) {
        Attempt attempt = attempts.get(id);
        if (attempt != null && attempt.atGpu()) {
            action.accept(attempt);
        }
    }

    private void progress(Attempt attempt, Stage stage, long now) {
        attempt.heardAt = now;
        if (attempt.stage.before(stage) && stage.before(Stage.FINALIZING)) {
            attempt.stage = stage;
            if (stage != Stage.SYNTHESIZING) {
                orders.dropInput(attempt.id);
            }
        }
    }

    private void check(Attempt attempt, Proved proved) {
        attempt.stage = Stage.FINALIZING;
        attempt.times = proved.times();
        queue.touch(attempt.partition.job);
        orders.dropInput(attempt.id);
        orders.check(attempt.spec(), attempt.id, proved.sums());
    }

    private void retry(Attempt attempt, Ending ending, String reason, long now) {
        Partition partition = attempt.partition;
        attempts.close(attempt, ending, reason);
        partition.learn(attempt, ending, now);
        if (ending == Ending.REFUSED) {
            partition.retryAt = now + timing.tick() / 10;
        } else if (ending == Ending.BAD_PROOF) {
            accusations.steer(partition, now);
        }
        String which = "partition " + partition.index;
        if (ending == Ending.BAD_INPUT) {
            fail(partition.job, Cause.REQUEST, which + ": " + reason);
        } else if (partition.badProofs.size() >= policy.badProofs()) {
            fail(
                    partition.job,
                    Cause.PAIRING,
                    which + " failed the pairing check " + partition.badProofs.size()
                            + " times: the input does not satisfy the circuit, or the parameters are damaged");
        } else if (partition.failures.size() >= policy.failures()) {
            fail(
                    partition.job,
                    Cause.ATTEMPTS,
                    which + " failed " + partition.failures.size() + " times, lastly: " + reason);
        } else {
            review(partition.job, now);
        }
    }

    /** Pardons a job for nodes that turned out to be alive, and fails it if it is poison or nobody can prove it. */
    private void review(TrackedJob job, long now) {
        for (Partition partition : job.partitions) {
            if (partition.deaths.removeIf(roster::outlived)) {
                queue.touch(job);
            }
            if (!partition.probe.isEmpty() && !patient(partition, now)) {
                partition.probe = "";
                queue.touch(job);
            }
            if (poison(partition, now)) {
                String nodes =
                        partition.deaths.stream().map(Partition.Death::node).collect(Collectors.joining(", then "));
                fail(
                        job,
                        Cause.DEATHS,
                        "partition " + partition.index + " was in flight at the death of " + nodes
                                + ", so it is not tried again");
                return;
            }
        }
        coverage.hopeless(job, now).ifPresent(reason -> fail(job, Cause.UNSERVED, reason));
    }

    private boolean poison(Partition partition, long now) {
        return partition.suspect()
                && partition.deaths.size() >= policy.deaths()
                && partition.deaths.stream().allMatch(death -> roster.certain(death, now));
    }

    private boolean endById(String id, Conclusion outcome, long now) {
        TrackedJob job = queue.get(id);
        if (job != null) {
            end(job, outcome);
            settle(now);
        }
        return job != null && job.started;
    }

    private void fail(TrackedJob job, Cause cause, String reason) {
        end(job, new Conclusion.Failed(cause, reason));
    }

    private void end(TrackedJob job, Conclusion outcome) {
        job.ended = true;
        job.partitions.forEach(partition -> List.copyOf(partition.open).forEach(attempts::cancel));
        queue.remove(job);
        orders.jobEnded(job.spec, outcome);
    }

    /** Ends every event: sends WinningPoSt on its way, and reports what changed. */
    private void settle(long now) {
        queue.winning().forEach(job -> job.partitions.forEach(partition -> hedge(partition, now)));
        if (queue.hasChanges()) {
            report(false);
        }
    }

    private void hedge(Partition partition, long now) {
        while (partition.proof == null
                && partition.open.size() < policy.hedges()
                && partition.deaths.size() < policy.deaths()
                && partition.retryAt <= now
                && attempts.hasCredit(WorkClass.WINNING)) {
            Optional<WinningPlacer.Pair> place = winningPlacer.place(partition, now);
            if (place.isEmpty()) {
                return;
            }
            attempts.start(
                    partition,
                    sender.epoch(),
                    place.get().gpu().peer(),
                    place.get().synth().peer(),
                    now);
        }
    }

    private void report(boolean complete) {
        List<Want> wants = queue.takeReport(complete).stream()
                .map(job -> job.want(policy.deaths()))
                .toList();
        sender.out()
                .toCoordinator(new GatewayReport(
                        sender.self(), sender.nextSequence(), sender.epoch(), attempts.grantable(), complete, wants));
    }
}
