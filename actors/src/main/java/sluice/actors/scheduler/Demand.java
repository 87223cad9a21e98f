package sluice.actors.scheduler;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Peer;
import sluice.actors.model.Rank;
import sluice.actors.model.WorkClass;

/**
 * The jobs that have a partition waiting, and the order in which they are served: by rank, then the gateway and the
 * owner that were served longest ago, then the oldest job.
 */
final class Demand {
    private record Key(Peer gateway, long owner, String circuit, Rank rank) {}

    /** When a gateway or an owner was last served, for as long as it has a lane. */
    private static final class Turn {
        long served;
    }

    /** Jobs that differ only in age. What stops the first from being placed stops the rest. */
    static final class Lane {
        final TreeSet<Wanted> jobs = new TreeSet<>(Comparator.comparing(job -> job.spec, JobSpec.BY_AGE));
        private final Turn gateway;
        private final Turn owner;

        private Lane(Turn gateway, Turn owner) {
            this.gateway = gateway;
            this.owner = owner;
        }

        JobSpec head() {
            return jobs.first().spec;
        }
    }

    static final Comparator<Lane> IN_TURN = Comparator.comparing(Lane::head, JobSpec.BY_RANK)
            .thenComparingLong(lane -> lane.gateway.served)
            .thenComparingLong(lane -> lane.owner.served)
            .thenComparing(Lane::head, JobSpec.BY_AGE);

    private record OwnerAt(Peer gateway, long owner) {}

    private final Map<Key, Lane> lanes = new LinkedHashMap<>();
    private final Map<Peer, Turn> gatewayTurns = new HashMap<>();
    private final Map<OwnerAt, Turn> ownerTurns = new HashMap<>();
    private final Map<String, Integer> waiting = new HashMap<>();
    private final int[] byClass = new int[WorkClass.values().length];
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

    Credits waitingByClass() {
        return Credits.from(work -> byClass[work.ordinal()]);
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
            byClass[job.spec.work().ordinal()] += after - before;
            waiting.merge(job.spec.circuit(), after - before, (a, b) -> a + b == 0 ? null : a + b);
        }
        if (before == 0 && after > 0) {
            lanes.computeIfAbsent(key(job), this::open).jobs.add(job);
        } else if (before > 0 && after == 0) {
            lanes.computeIfPresent(key(job), (_, lane) -> {
                lane.jobs.remove(job);
                return lane.jobs.isEmpty() ? null : lane;
            });
        }
    }

    void served(Lane lane) {
        lane.gateway.served = ++grants;
        lane.owner.served = grants;
    }

    /** Forgets the turns of those who have nothing waiting. */
    void tidy() {
        Set<Turn> inUse = new HashSet<>();
        lanes.values().forEach(lane -> Collections.addAll(inUse, lane.gateway, lane.owner));
        gatewayTurns.values().retainAll(inUse);
        ownerTurns.values().retainAll(inUse);
    }

    private Lane open(Key key) {
        return new Lane(
                gatewayTurns.computeIfAbsent(key.gateway, _ -> new Turn()),
                ownerTurns.computeIfAbsent(new OwnerAt(key.gateway, key.owner), _ -> new Turn()));
    }

    private static Key key(Wanted job) {
        JobSpec spec = job.spec;
        return new Key(job.client.peer, spec.owner(), spec.circuit(), spec.rank());
    }
}
