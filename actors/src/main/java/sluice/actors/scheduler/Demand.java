package sluice.actors.scheduler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Peer;

/**
 * The jobs that have a partition waiting, and the order in which they are served: by rank, then the gateway and the
 * miner that were served longest ago, then the oldest job.
 */
final class Demand {
    private record Key(Peer gateway, long miner, String circuit, int priority, boolean market) {}

    /** When a gateway or a miner was last served, for as long as it has a lane. */
    private static final class Turn {
        long served;
        int lanes;
    }

    /** Jobs that differ only in age. What stops the first from being placed stops the rest. */
    static final class Lane {
        final TreeSet<Wanted> jobs = new TreeSet<>(Comparator.comparing(job -> job.spec, JobSpec.BY_AGE));
        private final Turn gateway;
        private final Turn miner;

        private Lane(Turn gateway, Turn miner) {
            this.gateway = gateway;
            this.miner = miner;
        }

        JobSpec head() {
            return jobs.first().spec;
        }
    }

    static final Comparator<Lane> IN_TURN = Comparator.comparing(Lane::head, JobSpec.BY_RANK)
            .thenComparingLong(lane -> lane.gateway.served)
            .thenComparingLong(lane -> lane.miner.served)
            .thenComparing(Lane::head, JobSpec.BY_AGE);

    private record MinerAt(Peer gateway, long miner) {}

    private final Map<Key, Lane> lanes = new LinkedHashMap<>();
    private final Map<Peer, Turn> gatewayTurns = new HashMap<>();
    private final Map<MinerAt, Turn> minerTurns = new HashMap<>();
    private final Map<String, Integer> waiting = new HashMap<>();
    private long grants;

    List<Lane> lanes() {
        return new ArrayList<>(lanes.values());
    }

    int waiting(String circuit) {
        return waiting.getOrDefault(circuit, 0);
    }

    Map<String, Integer> waiting() {
        return Map.copyOf(waiting);
    }

    /** Whether work for a circuit is waiting that is at least as urgent as this job. */
    boolean rivals(String circuit, JobSpec job) {
        return waiting.containsKey(circuit)
                && lanes.values().stream()
                        .map(Lane::head)
                        .anyMatch(head -> head.circuit().equals(circuit) && JobSpec.BY_RANK.compare(head, job) <= 0);
    }

    /** Runs something that changes a job's waiting partitions, and files the job accordingly. */
    void change(Wanted job, Runnable change) {
        int before = job.waiting.size();
        change.run();
        int after = job.waiting.size();
        if (after != before) {
            waiting.merge(job.spec.circuit(), after - before, (a, b) -> a + b == 0 ? null : a + b);
        }
        if (before == 0 && after > 0) {
            lanes.computeIfAbsent(key(job), this::open).jobs.add(job);
        } else if (before > 0 && after == 0) {
            lanes.computeIfPresent(key(job), (_, lane) -> leave(lane, job));
        }
    }

    void served(Lane lane) {
        lane.gateway.served = ++grants;
        lane.miner.served = grants;
    }

    /** Forgets the turns of those who have nothing waiting. */
    void tidy() {
        gatewayTurns.values().removeIf(turn -> turn.lanes == 0);
        minerTurns.values().removeIf(turn -> turn.lanes == 0);
    }

    private Lane open(Key key) {
        var lane = new Lane(
                gatewayTurns.computeIfAbsent(key.gateway, _ -> new Turn()),
                minerTurns.computeIfAbsent(new MinerAt(key.gateway, key.miner), _ -> new Turn()));
        lane.gateway.lanes++;
        lane.miner.lanes++;
        return lane;
    }

    private static @Nullable Lane leave(Lane lane, Wanted job) {
        lane.jobs.remove(job);
        if (!lane.jobs.isEmpty()) {
            return lane;
        }
        lane.gateway.lanes--;
        lane.miner.lanes--;
        return null;
    }

    private static Key key(Wanted job) {
        JobSpec spec = job.spec;
        return new Key(job.client.peer, spec.miner(), spec.circuit(), spec.priority(), spec.market());
    }
}
