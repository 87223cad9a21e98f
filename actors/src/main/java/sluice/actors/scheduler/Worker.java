package sluice.actors.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Held;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Offer;
import sluice.actors.model.Peer;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.WorkerReport;
import sluice.actors.protocol.Status.Member;

/** A GPU node or synthesis worker as the scheduler sees it: its last report, and the claims that it has yet to see. */
final class Worker {
    final String name;
    long heardAt;
    /** When its resident circuits last changed. */
    long switchedAt;

    /** When it last reported with work, held or on its way. */
    long busyAt;

    private final Consumer<Worker> onChange;
    private final Map<AttemptId, Claim> unseen = new LinkedHashMap<>();
    private final int[] used = new int[WorkClass.values().length];
    private @Nullable WorkerReport report;
    private @Nullable String incoming;
    /** The job that has it alone, if any. */
    private @Nullable String tenant;

    Worker(String name, Consumer<Worker> onChange) {
        this.name = name;
        this.onChange = onChange;
    }

    /** Whether it has reported in this epoch, and lately. */
    boolean present() {
        return report != null;
    }

    WorkerReport report() {
        return requireNonNull(report);
    }

    Peer peer() {
        return report().from();
    }

    Offer offer() {
        return report().offer();
    }

    void update(WorkerReport latest, long now) {
        if (report == null || !report.resident().equals(latest.resident())) {
            switchedAt = now;
        }
        report = latest;
        heardAt = now;
        latest.held().forEach(held -> unseen.remove(held.attempt()));
        busyAt = load() > 0 ? now : busyAt;
        recount();
    }

    void leave() {
        report = null;
        recount();
    }

    void expect(Claim claim) {
        if (report == null
                || report.held().stream().noneMatch(held -> held.attempt().equals(claim.attempt))) {
            unseen.put(claim.attempt, claim);
            recount();
        }
    }

    void forget(AttemptId attempt) {
        if (unseen.remove(attempt) != null) {
            recount();
        }
    }

    boolean unused() {
        return report == null && unseen.isEmpty();
    }

    boolean serves(WorkClass work) {
        return report != null && offer().mode().takes(work) && offer().slots().of(work) > 0;
    }

    boolean hasRoom(WorkClass work) {
        return serves(work) && tenant == null && used(work) < offer().slots().of(work);
    }

    /** Whether it has room for one more partition of a job that must run alone. */
    boolean admitsAlone(JobSpec job) {
        WorkClass work = job.work();
        return serves(work)
                && (load() == 0
                        || (job.id().equals(tenant)
                                && used(work) < offer().slots().of(work)));
    }

    int used(WorkClass work) {
        return used[work.ordinal()];
    }

    /** The attempts that a new one would wait behind. WinningPoSt is too short to count. */
    int load() {
        return used(WorkClass.WINDOW) + used(WorkClass.SEALING);
    }

    /** The sealing circuit that it has been given work for and has still to load, if any. */
    @Nullable
    String incoming() {
        return incoming;
    }

    boolean has(String circuit) {
        return report().resident().containsKey(circuit) || circuit.equals(incoming);
    }

    /** The measured time for one partition, or 0 before the first. */
    long millis(String circuit) {
        return report().millis().getOrDefault(circuit, 0L);
    }

    long loadMillis(String circuit) {
        return report().loadMillis().getOrDefault(circuit, 0L);
    }

    Member describe(long now) {
        return new Member(
                name, report().role(), offer().mode(), offer().slots(), Credits.from(this::used), now - heardAt);
    }

    private void recount() {
        Arrays.fill(used, 0);
        incoming = null;
        tenant = null;
        if (report != null) {
            report.held().forEach(this::count);
            unseen.values().forEach(claim -> count(claim.asHeld()));
        }
        onChange.accept(this);
    }

    private void count(Held held) {
        WorkClass work = held.work();
        used[work.ordinal()]++;
        if (held.alone() && work != WorkClass.WINNING) {
            tenant = held.attempt().job();
        }
        if (work == WorkClass.SEALING && !report().resident().containsKey(held.circuit())) {
            incoming = held.circuit();
        }
    }
}
