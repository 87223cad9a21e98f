package sluice.actors.attempts;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Want;

/** A job that has not ended, at its gateway. */
final class TrackedJob {
    final JobSpec spec;
    final long queuedAt;
    final List<Partition> partitions;
    boolean started;
    boolean ended;

    TrackedJob(JobSpec spec, long now) {
        this.spec = spec;
        this.queuedAt = now;
        this.partitions = IntStream.range(0, spec.partitions())
                .mapToObj(index -> new Partition(this, index))
                .toList();
    }

    boolean done() {
        return partitions.stream().allMatch(partition -> partition.committed);
    }

    Conclusion completed() {
        return new Conclusion.Completed(partitions.stream()
                .map(partition -> requireNonNull(partition.proof))
                .toList());
    }

    /**
     * Whether a waiting partition may start. While any is suspected of killing a node, only the suspects run, and none
     * does while its job is on the point of failing.
     */
    boolean mayStart(Partition partition, int fatalDeaths) {
        int worst = mostDeaths();
        return partition.waiting() && (worst == 0 || (partition.suspect() && worst < fatalDeaths));
    }

    Want want(int fatalDeaths) {
        List<Want.Part> parts = new ArrayList<>();
        for (Partition partition : partitions) {
            if (!ended && (!partition.open.isEmpty() || mayStart(partition, fatalDeaths))) {
                parts.add(partition.describe());
            }
        }
        return new Want(spec, mostDeaths() > 0, parts);
    }

    private int mostDeaths() {
        int most = 0;
        for (Partition partition : partitions) {
            most = Math.max(most, partition.suspect() ? partition.deaths.size() : 0);
        }
        return most;
    }
}
