package sluice.simulator;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Mode;
import sluice.actors.model.Role;
import sluice.simulator.world.Bug;
import sluice.simulator.world.Fault;
import sluice.simulator.world.Plan;
import sluice.simulator.world.SimulatedMachine;
import sluice.simulator.world.WorkerNode;
import sluice.simulator.world.World;

/** A small cluster, a mix of jobs and a minute of faults, all drawn from one seed. */
final class Chaos {
    private static final long STORM = 60_000;
    private static final long LONGEST_OUTAGE = 30_000;

    private final RandomGenerator random;
    private final World world;

    private Chaos(long seed, Bug bug) {
        this.random = new SplittableRandom(seed);
        this.world = new World(plan(bug, seed % 2 != 0), random);
    }

    /** The world of a seed, ready to run. */
    static World world(long seed, Bug bug) {
        var chaos = new Chaos(seed, bug);
        chaos.spoilHardware();
        for (int job = chaos.random.nextInt(4, 16); job > 0; job--) {
            chaos.planJob();
        }
        for (int fault = chaos.random.nextInt(8); fault > 0; fault--) {
            chaos.world.at(chaos.random.nextLong(STORM), chaos::strike);
        }
        return chaos.world;
    }

    private Plan plan(Bug bug, boolean streams) {
        var plan = new Plan();
        plan.bug = bug;
        plan.streams = streams;
        plan.gateways = random.nextInt(1, 3);
        plan.gpus = random.nextInt(1, 4);
        plan.synthsBeside = random.nextInt(plan.gpus + 1);
        plan.synthNodes = random.nextInt(plan.synthsBeside == plan.gpus ? 0 : 1, 3);
        plan.synthThreads = random.nextInt(1, 5);
        plan.synthSlots = new Credits(2, 1, plan.synthThreads + random.nextInt(3));
        plan.gpuSlots = new Credits(random.nextInt(1, 3), 1, random.nextInt(1, 21));
        plan.batch = random.nextInt(1, 11);
        plan.residentCircuits = random.nextInt(1, 3);
        plan.policy = plan.policy.withCredits(new Credits(4, 2, random.nextInt(2, 24)));
        plan.synthesis = random.nextLong(100, 2_000);
        plan.transfer = random.nextLong(20, 800);
        plan.load = random.nextLong(500, 8_000);
        plan.loss = random.nextDouble(0.15);
        plan.repeats = random.nextDouble(0.1);
        plan.delays = random.nextDouble(0.1);
        plan.calmFrom = STORM;
        plan.audit = _ -> takeWorkersOut();
        return plan;
    }

    private void spoilHardware() {
        if (chance(0.25)) {
            world.judge.count(Fault.SLOW_GPU);
            pick(world.cards).slowness = random.nextDouble(2, 10);
        }
        if (world.cards.size() > 1 && chance(0.2)) {
            world.judge.count(Fault.LYING_GPU);
            pick(world.cards).lies = true;
        }
        if (chance(0.25)) {
            world.judge.count(Fault.LYING_SYNTHESIS);
            pick(world.synthesizers()).memory.spoil(pick(List.of(1.0, 0.3)), pick(List.of(1, 5, Integer.MAX_VALUE)));
        }
    }

    private void planJob() {
        String circuit = pick(List.of(Plan.POREP, Plan.POREP, Plan.SNAP, Plan.WINDOW, Plan.WINNING));
        int partitions = switch (Plan.trueClass(circuit)) {
            case WINNING -> 1;
            case WINDOW -> random.nextInt(1, 3);
            case SEALING -> random.nextInt(2, 11);
        };
        long time = random.nextLong(STORM / 2);
        int gateway = random.nextInt(world.gateways.size());
        JobSpec job = world.job(time, circuit, partitions, random.nextInt(3), chance(0.2));
        world.submit(gateway, job, chance(0.02) ? pick(List.of(Role.GPU, Role.SYNTH)) : null);
        if (chance(0.02)) {
            world.judge.makeUnsound(job);
        }
        if (chance(0.15)) {
            world.cancel(time + random.nextLong(chance(0.5) ? 20 : 15_000), gateway, job);
        }
    }

    private void strike() {
        SimulatedMachine machine = pick(world.machines());
        long millis = random.nextLong(500, LONGEST_OUTAGE);
        switch (random.nextInt(9)) {
            case 0 -> machine.crash(millis);
            case 1 -> machine.freeze(millis);
            case 2 -> machine.cutOff(millis);
            case 3 -> world.changeCoordinator(millis, false);
            case 4 -> world.changeCoordinator(millis / 4, true);
            case 5 -> pick(world.cards).hangs = true;
            case 6 -> again(() -> machine.restartInOrder(random.nextLong(250, 10_000), random.nextLong(5_000)));
            case 7 ->
                again(() -> machine.restartActor(
                        random.nextInt(Math.max(1, machine.nodes().size()))));
            default -> world.call(random.nextInt(world.gateways.size()), gateway -> gateway.stallFinalizer(millis));
        }
    }

    private void takeWorkersOut() {
        for (WorkerNode worker : world.workers().toList()) {
            switch (random.nextInt(10)) {
                case 0 -> worker.stateMachine().choose(Mode.CORDONED, worker.machine.now());
                case 1 -> worker.stateMachine().choose(Mode.DRAINING, worker.machine.now());
                case 2 -> worker.machine.stop();
                default -> {}
            }
        }
    }

    /** Does something up to three times, close enough together to catch one job each time. */
    private void again(Runnable fault) {
        long time = world.agenda.now();
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            world.at(time, fault);
            time += random.nextLong(2_000, 15_000);
        }
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
