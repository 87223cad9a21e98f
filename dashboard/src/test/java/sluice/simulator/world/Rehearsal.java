package sluice.simulator.world;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptTracker;
import sluice.actors.credit.GpuLedger;
import sluice.actors.credit.Ledger;
import sluice.actors.credit.SynthLedger;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Resident;
import sluice.actors.model.Stage;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.Span;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.scheduler.Scheduler;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint.Phase;

/** A simulated cluster that a test can step through, and look into as a dashboard looks into a real one. */
public final class Rehearsal {
    /** Stage times are in milliseconds. */
    public record Shape(
            int gateways,
            int gpus,
            int synths,
            long synthesis,
            long transfer,
            long proving,
            long finalizing,
            int credits) {
        /** With Finalizer credits for every slot of every device. */
        public Shape(int gateways, int gpus, int synths, long synthesis, long transfer, long proving, long finalizing) {
            this(gateways, gpus, synths, synthesis, transfer, proving, finalizing, Math.max(32, 9 * gpus / gateways));
        }
    }

    /** A job that a gateway has accepted. {@code endedAt} is negative until it has ended. */
    public record Entry(JobSpec spec, AttemptHistory history, long endedAt) {}

    private static final long GIB = 1L << 30;
    private static final int SYNTH_THREADS = 16;

    private final Plan plan = new Plan();
    private final World world;
    private final Map<SimulatedMachine, Map<String, Disk.Entry>> accepted = new HashMap<>();
    private final Map<String, Long> ends = new HashMap<>();

    public Rehearsal(Shape shape) {
        plan.gateways = shape.gateways;
        plan.gpus = shape.gpus;
        plan.synthNodes = shape.synths;
        plan.synthThreads = SYNTH_THREADS;
        plan.synthSlots = new Credits(4, 2, 2 * SYNTH_THREADS);
        plan.synthesis = shape.synthesis;
        plan.transfer = shape.transfer;
        plan.proving = shape.proving;
        plan.finalizing = shape.finalizing;
        plan.policy = plan.policy.withCredits(new Credits(16, 32, shape.credits));
        world = new World(plan, new SplittableRandom(1));
    }

    /** PoRep jobs of five miners, spread over the gateways. */
    public void submit(int jobs) {
        for (int i = 0; i < jobs; i++) {
            world.submit(i % plan.gateways, world.job(now(), Plan.POREP, 10, 1000 + i % 5, false), null);
        }
    }

    /** Jobs of one partition, for the first gateway. */
    public void submit(String circuit, long miner, int jobs) {
        for (int i = 0; i < jobs; i++) {
            world.submit(world.job(now(), circuit, 1, miner, false));
        }
    }

    public void slowWinningPost(long millis) {
        plan.winning = millis;
    }

    /** As the order to cordon, drain or resume it does. */
    public void put(String machine, Mode mode) {
        SimulatedMachine target = machine(machine);
        target.nodes().forEach(node -> ((WorkerNode) node).stateMachine().choose(mode, target.now()));
    }

    /** Kills a machine, and starts it again after a time. */
    public void crash(String machine, long millis) {
        machine(machine).crash(millis);
    }

    /** Why a gateway could not have a circuit proved now, or empty. */
    public String obstacle(String gateway, String circuit) {
        return ((GatewayNode) machine(gateway).nodes().getFirst())
                .whyUnprovable(circuit)
                .orElse("");
    }

    public void kill(String machine) {
        machine(machine).stop();
    }

    public long now() {
        return world.agenda.now();
    }

    public void advance(long millis) {
        world.agenda.run(now() + millis, () -> false);
        for (SimulatedMachine gateway : world.gateways) {
            if (gateway.responsive()) {
                Map<String, Disk.Entry> stored = ((GatewayNode) gateway.nodes().getFirst()).disk.jobs;
                Map<String, Disk.Entry> known = accepted.computeIfAbsent(gateway, _ -> new LinkedHashMap<>());
                known.putAll(stored);
                known.keySet().stream()
                        .filter(id -> !stored.containsKey(id))
                        .forEach(id -> ends.putIfAbsent(id, now()));
            }
        }
    }

    /** What the parties of each running machine would answer, by the machine's name. */
    public Map<String, List<Status>> statuses() {
        Map<String, List<Status>> all = new TreeMap<>();
        for (SimulatedNode node : world.network.nodes()) {
            all.computeIfAbsent(node.machine.name, _ -> new ArrayList<>()).addAll(statuses(node));
        }
        return all;
    }

    public List<Entry> jobs(String gateway) {
        return accepted.getOrDefault(machine(gateway), Map.of()).values().stream()
                .map(job -> new Entry(job.spec, job.history(), ends.getOrDefault(job.spec.id(), -1L)))
                .toList();
    }

    private SimulatedMachine machine(String name) {
        return Stream.concat(
                        world.machines().stream(),
                        world.network.nodes().stream().map(node -> node.machine))
                .filter(machine -> machine.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private List<Status> statuses(SimulatedNode node) {
        String name = node.self.name();
        long now = node.machine.now();
        return switch (node.stateMachine()) {
            case Scheduler scheduler -> List.of(scheduler.status(now));
            case AttemptTracker tracker -> {
                GatewayStatus gateway = tracker.status(now);
                int pending = (int) gateway.attempts().stream()
                        .filter(open -> open.stage() == Stage.FINALIZING)
                        .count();
                yield List.of(
                        gateway,
                        new FinalizerStatus(node.machine.name + "/finalizer", plan.finalizerThreads, pending, 0, 0, 0));
            }
            case GpuLedger gpu -> List.of(device(name, gpu));
            case SynthLedger synth ->
                List.of(new SynthStatus(name, synth.offer(), SYNTH_THREADS, inUse(synth), 3 * GIB, synth.held(), 0, 0));
            default -> throw new IllegalStateException(name);
        };
    }

    /** The simulator has no memory and no phases, so these are a plausible card's, to give the page as much to draw. */
    private GpuStatus device(String name, GpuLedger gpu) {
        List<Phase> phases = List.of(Phase.values()).subList(1, Phase.values().length);
        long each = 1000 / phases.size();
        boolean proving = gpu.held().stream().anyMatch(held -> held.stage() == Stage.PROVING);
        return new GpuStatus(
                name,
                "Simulated device",
                "",
                refusing(gpu.offer()),
                inUse(gpu),
                9 * GIB,
                gpu.held(),
                List.of(new Resident(Plan.POREP, WorkClass.SEALING, 2 * GIB, 45 * GIB, plan.load, false)),
                new Backend.DeviceMemory(80 * GIB, 78 * GIB, 45 * GIB, 60 * GIB),
                64 * GIB,
                16 * GIB,
                0,
                0,
                IntStream.range(0, proving ? phases.size() : 0)
                        .mapToObj(i -> new Span(Plan.POREP, phases.get(i), now() - 1000 + i * each, each))
                        .toList());
    }

    /** As a device whose folder has only the circuits in use. */
    private static Offer refusing(Offer offer) {
        Map<String, String> refusals = IntStream.range(0, 18)
                .boxed()
                .collect(Collectors.toMap(i -> "other-" + i, _ -> "its parameters are missing"));
        return new Offer(
                offer.mode(),
                offer.reason(),
                offer.hedge(),
                offer.slots(),
                offer.circuits(),
                offer.classes(),
                offer.localOnly(),
                offer.pending(),
                refusals);
    }

    private static Credits inUse(Ledger<?> worker) {
        return new Credits(0, 0, worker.held().size());
    }
}
