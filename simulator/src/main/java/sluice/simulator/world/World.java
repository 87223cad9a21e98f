package sluice.simulator.world;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Peer;
import sluice.actors.model.Rank;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;

/** One simulated cluster. A plan, a seed and the same calls give the same run. */
public final class World {
    /** How long after the last planned event every job must have ended. */
    private static final long PATIENCE = 3_600_000;

    final Plan plan;
    final RandomGenerator random;
    public final Agenda agenda = new Agenda();
    public final Meters meters = new Meters(agenda);
    public final Network network = new Network(this);
    public final Judge judge = new Judge(this);
    public final List<SimulatedMachine> gateways = new ArrayList<>();
    public final List<SimulatedMachine> gpus = new ArrayList<>();
    public final List<SimulatedMachine> synths = new ArrayList<>();
    public final List<Card> cards = new ArrayList<>();

    private @Nullable Consumer<String> tracer;
    private SimulatedMachine coordinator;
    private long incarnations;
    private int jobs;
    private int unsent;
    private long lastPlanned;

    public World(Plan plan, RandomGenerator random) {
        this.plan = plan;
        this.random = random;
        for (int i = 0; i < plan.gateways; i++) {
            var disk = new Disk();
            gateways.add(new SimulatedMachine(this, "gateway" + i, List.of(machine -> new GatewayNode(machine, disk))));
        }
        for (int i = 0; i < plan.gpus; i++) {
            gpus.add(gpuMachine(i));
        }
        for (int i = 0; i < plan.synthNodes; i++) {
            synths.add(new SimulatedMachine(this, "synth" + i, List.of(machine -> new SynthNode(machine, false))));
        }
        coordinator = coordinatorMachine();
        coordinator.start();
        for (SimulatedMachine machine : machines()) {
            machine.coordinator = coordinator.nodes().getFirst();
            machine.start();
        }
    }

    /** All but the Coordinator's. */
    public List<SimulatedMachine> machines() {
        return Stream.of(gateways, gpus, synths).flatMap(List::stream).toList();
    }

    /** Those that synthesise. */
    public List<SimulatedMachine> synthesizers() {
        return Stream.concat(gpus.stream().limit(plan.synthsBeside), synths.stream())
                .toList();
    }

    /** Those that are up. */
    public Stream<WorkerNode> workers() {
        return network.nodes().stream().filter(WorkerNode.class::isInstance).map(WorkerNode.class::cast);
    }

    long liars() {
        return cards.stream().filter(card -> card.lies).count()
                + synthesizers().stream()
                        .filter(machine -> machine.memory.lies())
                        .count();
    }

    /** Whether some sound card can be fed by sound synthesis. */
    boolean hasSoundPair() {
        return IntStream.range(0, gpus.size())
                .filter(index -> !cards.get(index).lies)
                .anyMatch(index -> synthesizers().stream()
                        .filter(synth -> !synth.memory.lies())
                        .anyMatch(synth -> synth == gpus.get(index) || synths.contains(synth) || !plan.localOnly()));
    }

    long nextIncarnation() {
        return ++incarnations;
    }

    /** A stage time, with the plan's jitter. */
    long about(long millis) {
        return Math.round(millis * (1 + plan.jitter * (2 * random.nextDouble() - 1)));
    }

    public void traceTo(Consumer<String> lines) {
        tracer = lines;
    }

    void trace(Peer actor, Object event) {
        if (tracer != null) {
            tracer.accept("%8d %s %s".formatted(agenda.now(), actor.address(), event));
        }
    }

    /** Plans something that the run must wait for. */
    public void at(long time, Runnable action) {
        lastPlanned = Math.max(lastPlanned, time);
        agenda.at(time, action);
    }

    public JobSpec job(long time, String circuit, int partitions) {
        return job(time, circuit, partitions, 1000, false);
    }

    public JobSpec job(long time, String circuit, int partitions, long owner, boolean yields) {
        WorkClass work = plan.work(circuit);
        var rank = new Rank(yields, work == Plan.trueClass(circuit) ? 0 : 1);
        return new JobSpec("job%06d".formatted(jobs++), circuit, work, "", partitions, rank, owner, time);
    }

    /** Plans a job's arrival. Its client tries again for as long as the gateway is down. */
    public void submit(int gateway, JobSpec job, @Nullable Role poisons) {
        unsent++;
        at(
                job.acceptedAt(),
                () -> call(gateway, node -> {
                    unsent--;
                    judge.accepted(job, poisons);
                    node.accept(job);
                }));
    }

    public void submit(JobSpec job) {
        submit(0, job, null);
    }

    public void cancel(long time, int gateway, JobSpec job) {
        at(
                time,
                () -> call(gateway, node -> {
                    if (judge.knows(job.id())) {
                        judge.cancelled(job.id());
                        node.cancel(job.id());
                    }
                }));
    }

    public void call(int gateway, Consumer<GatewayNode> request) {
        SimulatedMachine machine = gateways.get(gateway);
        if (machine.responsive()) {
            request.accept((GatewayNode) machine.nodes().getFirst());
        } else {
            agenda.after(plan.timing().tick(), () -> call(gateway, request));
        }
    }

    /**
     * Replaces the Coordinator after a gap. Each machine learns of that in its own time. The old one either dies, or is
     * frozen and wakes to act for a few seconds more.
     */
    public void changeCoordinator(long gap, boolean oldOneThaws) {
        judge.count(Fault.COORDINATOR_CHANGE);
        SimulatedMachine old = coordinator;
        SimulatedMachine next = coordinatorMachine();
        coordinator = next;
        if (oldOneThaws) {
            long frozen = gap + random.nextLong(500, 5_000);
            old.freeze(frozen);
            at(agenda.now() + frozen + 3_000, old::stop);
        } else {
            old.stop();
        }
        at(agenda.now() + gap, () -> {
            if (coordinator == next) {
                next.start();
                SimulatedNode singleton = next.nodes().getFirst();
                machines()
                        .forEach(machine -> agenda.after(random.nextLong(1_500), () -> {
                            if (coordinator == next) {
                                machine.coordinator = singleton;
                            }
                        }));
            }
        });
    }

    /** Runs until every job has ended and the cluster has settled, and returns the violation if there is one. */
    public Optional<String> finish() {
        BooleanSupplier broken = () -> judge.violation() != null;
        agenda.run(
                lastPlanned + PATIENCE,
                () -> broken.getAsBoolean() || (unsent == 0 && judge.openJobs() == 0 && agenda.now() >= lastPlanned));
        judge.requireAllEnded();
        long settling = 3 * plan.timing().silence() + plan.synthesis;
        // A watchdog may still end a device meanwhile.
        do {
            agenda.run(Math.max(agenda.now(), judge.lastOutageEnds()) + settling, broken);
        } while (!broken.getAsBoolean() && agenda.now() < judge.lastOutageEnds() + settling);
        for (SimulatedNode node : network.nodes()) {
            if (!node.idle()) {
                judge.violation(node.self.name() + " still holds credits, with every job ended");
            }
        }
        double loading = (double) meters.loading.millis / Math.max(1, meters.loading.millis + meters.proving.millis);
        if (loading > plan.mostLoading) {
            judge.violation("devices spent %.0f%% of their working time loading".formatted(100 * loading));
        }
        if (plan.audit != null && judge.violation() == null) {
            new Audit(this).run(plan.audit);
        }
        return Optional.ofNullable(judge.violation());
    }

    private SimulatedMachine gpuMachine(int index) {
        var card = new Card();
        cards.add(card);
        List<Function<SimulatedMachine, SimulatedNode>> roles = new ArrayList<>();
        roles.add(machine -> new GpuNode(machine, card));
        if (index < plan.synthsBeside) {
            roles.add(machine -> new SynthNode(machine, plan.localOnly()));
        }
        return new SimulatedMachine(this, "gpu" + index, roles);
    }

    private SimulatedMachine coordinatorMachine() {
        return new SimulatedMachine(this, "coordinator" + nextIncarnation(), List.of(CoordinatorNode::new));
    }
}
