package sluice.actors.attempts;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Rank;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status.Backlog;

/**
 * A gateway's unfinished jobs, and which of them the Coordinator is told about.
 *
 * <p>Jobs of one rank, owner and circuit form a lane and start oldest first. Only the head of each lane, as much as
 * the Finalizer's credits could cover, is reported. So a report's size does not grow with the backlog.
 */
final class Lanes {
    private record Lane(String circuit, Rank rank, long owner) {
        static Lane of(JobSpec job) {
            return new Lane(job.circuit(), job.rank(), job.owner());
        }
    }

    private static final Comparator<TrackedJob> BY_AGE = Comparator.comparing(job -> job.spec, JobSpec.BY_AGE);

    private final Credits credits;
    private final Map<String, TrackedJob> jobs = new LinkedHashMap<>();
    private final Map<Lane, TreeSet<TrackedJob>> lanes = new LinkedHashMap<>();
    private final Set<TrackedJob> shown = new LinkedHashSet<>();
    private final Set<TrackedJob> changed = new LinkedHashSet<>();
    private final Set<TrackedJob> winning = new LinkedHashSet<>();

    Lanes(Credits credits) {
        this.credits = credits;
    }

    @Nullable
    TrackedJob get(String id) {
        return jobs.get(id);
    }

    List<TrackedJob> all() {
        return List.copyOf(jobs.values());
    }

    /** WinningPoSt, which the Coordinator never hears of. */
    List<TrackedJob> winning() {
        return List.copyOf(winning);
    }

    void add(TrackedJob job) {
        if (jobs.putIfAbsent(job.spec.id(), job) != null) {
            throw new IllegalStateException("job " + job.spec.id() + " was submitted twice");
        }
        if (job.spec.work() == WorkClass.WINNING) {
            winning.add(job);
        } else {
            TreeSet<TrackedJob> lane = lanes.computeIfAbsent(Lane.of(job.spec), _ -> new TreeSet<>(BY_AGE));
            lane.add(job);
            showHead(lane);
        }
    }

    void remove(TrackedJob job) {
        jobs.remove(job.spec.id());
        if (winning.remove(job)) {
            return;
        }
        touch(job);
        shown.remove(job);
        lanes.computeIfPresent(Lane.of(job.spec), (_, lane) -> {
            lane.remove(job);
            showHead(lane);
            return lane.isEmpty() ? null : lane;
        });
    }

    /** Notes that the Coordinator must hear of this job again. */
    void touch(TrackedJob job) {
        if (shown.contains(job)) {
            changed.add(job);
        }
    }

    boolean hasChanges() {
        return !changed.isEmpty();
    }

    /** The jobs for a complete report, or for one of the changes since the last. */
    List<TrackedJob> takeReport(boolean complete) {
        List<TrackedJob> listed = List.copyOf(complete ? shown : changed);
        changed.clear();
        return listed;
    }

    List<Backlog> backlogs() {
        Map<String, Backlog> byCircuit = new TreeMap<>();
        for (TrackedJob job : jobs.values()) {
            String circuit = job.spec.circuit();
            byCircuit.merge(
                    circuit,
                    new Backlog(circuit, job.started ? 0 : 1, job.started ? 1 : 0),
                    (a, b) -> new Backlog(circuit, a.pending() + b.pending(), a.inProgress() + b.inProgress()));
        }
        return List.copyOf(byCircuit.values());
    }

    private void showHead(SortedSet<TrackedJob> lane) {
        int partitions = 0;
        for (TrackedJob job : lane) {
            if (shown.add(job)) {
                changed.add(job);
            }
            partitions += job.spec.partitions();
            // Twice the credits, since the oldest jobs are partly done.
            if (partitions > 2 * credits.of(job.spec.work()) + job.spec.partitions()) {
                return;
            }
        }
    }
}
