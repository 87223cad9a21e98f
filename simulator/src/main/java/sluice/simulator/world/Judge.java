package sluice.simulator.world;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.Conclusion;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Order;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.groth16.prover.GroupSums;

/** Knows what really happened in a run, and says where the actors' behaviour broke a rule. */
public final class Judge {
    /** What is known of an accepted job. */
    private static final class Case {
        final long acceptedAt;
        final BitSet committed = new BitSet();
        /** The kind of node that it kills, if it is poison. */
        @Nullable
        Role poisons;

        int kills;
        /** It was submitted by the {@link Audit}, and is not counted. */
        boolean trial;

        boolean cancelled;
        boolean ended;

        Case(long acceptedAt) {
            this.acceptedAt = acceptedAt;
        }
    }

    private record Outage(Fault kind, long until) {}

    /** The slack after an outage during which its effects may still be felt. */
    private static final long AFTERMATH = 15_000;

    private final World world;
    private final Map<String, Case> cases = new LinkedHashMap<>();
    private final Set<AttemptId> recorded = new HashSet<>();
    private final Map<AttemptId, Set<BufferRef>> grants = new HashMap<>();
    private final Set<AttemptId> spoilt = new HashSet<>();
    private final Set<String> unsoundJobs = new HashSet<>();
    private final List<Outage> outages = new ArrayList<>();
    private long lastWatchdogDue;
    private final Map<Fault, Long> faults = new EnumMap<>(Fault.class);
    private final Map<Verdict, Long> verdicts = new EnumMap<>(Verdict.class);
    private @Nullable String violation;
    private int open;
    private boolean mended;

    /** The acceptable ways for a job to end. */
    public enum Verdict {
        PROVED,
        CANCELLED,
        POISON,
        BAD_REQUEST,
        /** A sound job that was in flight at two deaths, or that had only a lying worker to go to. */
        BYSTANDER
    }

    Judge(World world) {
        this.world = world;
    }

    /** A stand-in for sums, which says what it proves. */
    static GroupSums sums(AttemptId attempt, boolean right) {
        byte[] claim = right ? claim(attempt.job(), attempt.partition()) : new byte[0];
        return new GroupSums(claim, claim, claim);
    }

    static boolean proves(byte[] proof, String job, int partition) {
        return Arrays.equals(proof, claim(job, partition));
    }

    private static byte[] claim(String job, int partition) {
        return (job + "/" + partition).getBytes(StandardCharsets.UTF_8);
    }

    /** The first one. A run stops there, since what follows would only be its consequences. */
    @Nullable
    public String violation() {
        return violation;
    }

    void violation(String what) {
        if (violation == null) {
            violation = "at %d ms, %s".formatted(world.agenda.now(), what);
        }
    }

    public Map<Fault, Long> faults() {
        return faults;
    }

    public Map<Verdict, Long> verdicts() {
        return verdicts;
    }

    int openJobs() {
        return open;
    }

    boolean knows(String job) {
        return cases.containsKey(job);
    }

    long lastOutageEnds() {
        return outages.stream().mapToLong(Outage::until).reduce(lastWatchdogDue, Math::max);
    }

    /** A hung card keeps its credits until its watchdog ends it, even if no job wants its work any more. */
    void cardHung() {
        count(Fault.HUNG_GPU);
        lastWatchdogDue = world.agenda.now() + world.plan.watchdog;
    }

    public void count(Fault fault) {
        faults.merge(fault, 1L, Long::sum);
    }

    void outage(Fault kind, long millis) {
        count(kind);
        outages.add(new Outage(kind, world.agenda.now() + millis));
    }

    void accepted(JobSpec job, @Nullable Role poisons) {
        var accepted = new Case(world.agenda.now());
        accepted.poisons = poisons;
        cases.put(job.id(), accepted);
        open++;
        if (poisons != null) {
            count(Fault.POISON_JOB);
        }
    }

    void acceptedAsTrial(JobSpec job) {
        accepted(job, null);
        known(job.id()).trial = true;
    }

    /** Makes a job one whose input does not satisfy the circuit. */
    public void makeUnsound(JobSpec job) {
        count(Fault.BAD_REQUEST);
        unsoundJobs.add(job.id());
    }

    void synthesized(AttemptId attempt, boolean right) {
        if (right) {
            spoilt.remove(attempt);
        } else {
            spoilt.add(attempt);
        }
    }

    /** From now on no card or memory errs. Those that did may still be blamed for it. */
    void mendHardware() {
        mended = true;
    }

    /** Whether this card's sums for an attempt are right. */
    boolean comesOutRight(AttemptId attempt, Card card) {
        return mended || !(card.lies || spoilt.contains(attempt) || unsoundJobs.contains(attempt.job()));
    }

    /** A device whose only synthesis is in its own process, and feeds no other, counts as one worker with it. */
    void blamed(WorkerNode worker, String reason) {
        Plan plan = world.plan;
        boolean device = worker instanceof GpuNode;
        boolean sharesFault = device && plan.synthNodes == 0 && worker.machine.memory.lies() && plan.localOnly();
        if (!worker.lies() && !sharesFault) {
            violation(worker.self.name() + " was blamed, and is sound: " + reason);
        } else if ((device ? plan.gpus : plan.synthNodes + plan.synthsBeside) == 1) {
            violation(worker.self.name() + " was blamed, and is the last for a PoSt: " + reason);
        }
    }

    boolean hasEnded(String job) {
        return known(job).ended;
    }

    void cancelled(String job) {
        count(Fault.CANCEL);
        known(job).cancelled = true;
    }

    /** Whether this job kills a node of this kind, which is then held against it. */
    boolean kills(String job, Role role) {
        Case accused = known(job);
        if (accused.poisons != role) {
            return false;
        }
        // Its first attempts may take every node twice, since one restarts before its silence is noticed. Other faults
        // can then hide a death or two from its gateway.
        int most = 2 * (world.plan.gpus + world.plan.synthNodes) + 2 + 2 * (outages.size() - accused.kills);
        if (++accused.kills > most) {
            violation("poison job " + job + " has killed " + accused.kills + " nodes");
        }
        return true;
    }

    void recorded(AttemptId attempt) {
        recorded.add(attempt);
    }

    void slotGranted(Order order, BufferRef slot) {
        if (!recorded.contains(order.attempt())) {
            violation(order.attempt() + " started before its gateway had recorded it");
        }
        grants.computeIfAbsent(order.attempt(), _ -> new HashSet<>()).add(slot);
    }

    void synthesisStarts(Order order, BufferRef slot) {
        if (!grants.getOrDefault(order.attempt(), Set.of()).contains(slot)) {
            violation("synthesis of " + order.attempt() + " started without a GPU slot");
        }
    }

    void committed(JobSpec job, AttemptId attempt) {
        BitSet committed = known(job.id()).committed;
        if (committed.get(attempt.partition()) && job.work() != WorkClass.WINNING) {
            violation(attempt + " committed a partition that was done");
        }
        committed.set(attempt.partition());
    }

    void ended(JobSpec job, Conclusion outcome) {
        Case ending = known(job.id());
        if (ending.ended) {
            violation("job " + job.id() + " ended twice");
        }
        ending.ended = true;
        open--;
        Verdict verdict = switch (outcome) {
            case Conclusion.Completed completed -> sound(job, completed) ? Verdict.PROVED : null;
            case Conclusion.Cancelled _ -> ending.cancelled ? Verdict.CANCELLED : null;
            case Conclusion.Failed failed -> excuse(job, failed.cause());
        };
        long took = world.agenda.now() - ending.acceptedAt;
        WorkClass work = Plan.trueClass(job.circuit());
        if (verdict == null) {
            violation("job " + job.id() + " should not have ended as " + outcome);
        } else if (took > world.plan.deadlines.getOrDefault(work, Long.MAX_VALUE)) {
            violation("%s job %s took %d ms".formatted(job.circuit(), job.id(), took));
        } else if (!ending.trial) {
            verdicts.merge(verdict, 1L, Long::sum);
        }
    }

    void requireAllEnded() {
        cases.forEach((job, known) -> {
            if (!known.ended) {
                violation("job " + job + " has not ended");
            }
        });
    }

    private static boolean sound(JobSpec job, Conclusion.Completed outcome) {
        return outcome.partitions().size() == job.partitions()
                && IntStream.range(0, job.partitions())
                        .allMatch(k -> proves(outcome.partitions().get(k).proof(), job.id(), k));
    }

    private @Nullable Verdict excuse(JobSpec job, Cause cause) {
        Case failed = known(job.id());
        if (cause == Cause.PAIRING && unsoundJobs.contains(job.id())) {
            return Verdict.BAD_REQUEST;
        }
        if (failed.poisons != null) {
            return Verdict.POISON;
        }
        List<Outage> during = outages.stream()
                .filter(outage -> outage.until + AFTERMATH >= failed.acceptedAt)
                .toList();
        long deaths =
                during.stream().filter(outage -> outage.kind == Fault.CRASH).count();
        boolean twiceUnlucky = cause == Cause.DEATHS && deaths >= world.plan.policy.deaths();
        long liars = world.liars();
        // Three tries are sure to get round one liar, but not round two.
        boolean onlyLiars =
                cause == Cause.PAIRING && liars > 0 && (liars > 1 || !during.isEmpty() || !world.hasSoundPair());
        return twiceUnlucky || onlyLiars ? Verdict.BYSTANDER : null;
    }

    private Case known(String job) {
        return requireNonNull(cases.get(job));
    }
}
