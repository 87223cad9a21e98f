package sluice.actors.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.WorkerReport;

/** All workers, indexed so that a decision looks only at those with a free credit. */
final class Fleet {
    /**
     * The devices that have one circuit's parameters, as of the last tick.
     *
     * @param rate partitions a millisecond, of all that have been measured
     * @param fastest the least measured time for a partition
     */
    record Capacity(int devices, double rate, long fastest) {
        static final Capacity NONE = new Capacity(0, 0, Long.MAX_VALUE);

        Capacity plus(Capacity other) {
            return new Capacity(devices + other.devices, rate + other.rate, Math.min(fastest, other.fastest));
        }
    }

    private record Pool(Role role, WorkClass work) {}

    private static final List<Pool> POOLS = Stream.of(Role.GPU, Role.SYNTH)
            .flatMap(role -> Stream.of(new Pool(role, WorkClass.WINDOW), new Pool(role, WorkClass.SEALING)))
            .toList();

    private final Map<String, Worker> workers = new LinkedHashMap<>();
    private final Map<Pool, Set<Worker>> free = new HashMap<>();
    private final Map<String, Worker> synthOfProcess = new HashMap<>();
    private final Map<String, Capacity> capacities = new HashMap<>();
    private final Map<String, Long> stoppedAt = new HashMap<>();

    Fleet() {
        POOLS.forEach(pool -> free.put(pool, new LinkedHashSet<>()));
    }

    /** A worker that a gateway names before it has reported is known, but not present. */
    Worker named(String name) {
        return workers.computeIfAbsent(name, _ -> new Worker(name, this::index));
    }

    Stream<Worker> present() {
        return workers.values().stream().filter(Worker::present);
    }

    Stream<Worker> serving(Role role, WorkClass work) {
        return present().filter(worker -> worker.report().role() == role && worker.serves(work));
    }

    Set<Worker> withRoom(Role role, WorkClass work) {
        return requireNonNull(free.get(new Pool(role, work)));
    }

    @Nullable
    Worker synthBeside(Worker gpu) {
        Worker synth = synthOfProcess.get(gpu.peer().process());
        return synth != null && synth.present() && synth.peer().beside(gpu.peer()) ? synth : null;
    }

    Capacity capacity(String circuit) {
        return capacities.getOrDefault(circuit, Capacity.NONE);
    }

    /** Counts a device that has just been told to switch, so that no more than are needed follow it. */
    void countSwitch(Worker gpu, String circuit) {
        capacities.merge(circuit, new Capacity(1, 0, Long.MAX_VALUE), Capacity::plus);
        for (String old : gpu.report().resident().keySet()) {
            capacities.merge(old, new Capacity(-1, 0, Long.MAX_VALUE), Capacity::plus);
        }
    }

    /** Drops the workers of a process that is ending, and believes no report that it still sends. */
    void stopped(String process, long now) {
        stoppedAt.put(process, now);
        present().filter(worker -> worker.peer().process().equals(process)).forEach(Worker::leave);
    }

    void update(WorkerReport report, long now) {
        if (stoppedAt.containsKey(report.from().process())) {
            return;
        }
        Worker worker = named(report.from().name());
        if (worker.present()
                && !Scheduler.supersedes(
                        report.from(),
                        report.sequence(),
                        worker.peer(),
                        worker.report().sequence())) {
            return;
        }
        worker.update(report, now);
        if (report.role() == Role.SYNTH) {
            synthOfProcess.put(report.from().process(), worker);
        }
    }

    /** Drops the workers that were last heard before a time, and measures the rest. */
    void review(long oldest) {
        present().filter(worker -> worker.heardAt < oldest).forEach(Worker::leave);
        stoppedAt.values().removeIf(time -> time < oldest);
        workers.values().removeIf(Worker::unused);
        synthOfProcess
                .entrySet()
                .removeIf(entry -> !entry.getValue().present()
                        || !entry.getValue().peer().process().equals(entry.getKey()));
        capacities.clear();
        present().filter(worker -> worker.report().role() == Role.GPU).forEach(this::measure);
    }

    private void measure(Worker gpu) {
        String incoming = gpu.incoming();
        if (incoming != null) {
            capacities.merge(incoming, new Capacity(1, 0, Long.MAX_VALUE), Capacity::plus);
            return;
        }
        gpu.report().resident().forEach((circuit, work) -> {
            long millis = gpu.millis(circuit);
            if (gpu.serves(work)) {
                var own = millis == 0 ? new Capacity(1, 0, Long.MAX_VALUE) : new Capacity(1, 1.0 / millis, millis);
                capacities.merge(circuit, own, Capacity::plus);
            }
        });
    }

    private void index(Worker worker) {
        for (Pool pool : POOLS) {
            Set<Worker> members = requireNonNull(free.get(pool));
            if (worker.hasRoom(pool.work) && worker.report().role() == pool.role) {
                members.add(worker);
            } else {
                members.remove(worker);
            }
        }
    }
}
