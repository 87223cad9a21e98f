package sluice.simulator;

import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.simulator.world.Bug;
import sluice.simulator.world.Card;
import sluice.simulator.world.Plan;
import sluice.simulator.world.World;

/** A rule of the protocol, with a scenario that passes under it and fails with the bug that leaves it out. */
enum Rule {
    SLOT_CLASSES("Each class of work has its own slots", Bug.ONE_POOL),
    NODES_ENFORCE_CREDITS("Nodes enforce their own credits", Bug.TRUSTING_NODE),
    CREDIT_ON_ACCEPTANCE("A synthesis credit returns on acceptance", Bug.EARLY_CREDIT),
    FINALIZER_CREDITS("The Finalizer grants credits too", Bug.NO_FINALIZER_CREDITS),
    ABSOLUTE_REPORTS("State is reported on every tick", Bug.NO_REPEATS),
    BUFFER_OWNERSHIP("A slot returns after its last user", Bug.EARLY_FREE),
    HEDGED_WINNING("WinningPoSt is direct and hedged", Bug.NO_HEDGE),
    SLICES("WinningPoSt runs between slices", Bug.NO_SLICES),
    SCHEDULED_RESIDENCY("Residency is scheduled", Bug.NO_TENURE),
    LEASES("A silent gateway's credits return", Bug.NO_EXPIRY),
    POISON("A poison job runs alone, and then fails", Bug.NO_POISON_RULE),
    BLAME("A device that lies is set aside", Bug.NO_BLAME),
    WATCHDOG("A hung device is restarted", Bug.NO_WATCHDOG),
    TOMBSTONES("An ended attempt leaves a tombstone", Bug.NO_TOMBSTONES),
    EPOCHS("A lower epoch is refused", Bug.STALE_EPOCH),
    LYING_SYNTHESIS("Synthesis that lies is set aside", Bug.NO_BLAME),
    EVIDENCE("One wrong witness sets nobody aside", Bug.HASTY_BLAME),
    LAST_WORKER("The last worker for a PoSt is kept", Bug.NO_LAST_WORKER),
    REPRIEVE("A worker that becomes the last comes back", Bug.NO_REPRIEVE),
    WORKER_STOPS("A worker's ordered stop is no death", Bug.STOP_IS_DEATH),
    GATEWAY_STOPS("A gateway's ordered stop is no death", Bug.STOP_IS_DEATH),
    ACTOR_RESTARTS("An actor's restart is no death", Bug.RESTART_IS_DEATH),
    READINESS("A gateway knows what it can prove", Bug.BLIND_READINESS);

    /** Late enough for every actor to have heard of the others. */
    private static final long START = 2_000;

    final String statement;
    final Bug without;

    Rule(String statement, Bug without) {
        this.statement = statement;
        this.without = without;
    }

    /** Runs the scenario, and returns the violation if there is one. */
    Optional<String> run(Bug bug) {
        var plan = new Plan();
        plan.bug = bug;
        shape(plan);
        var world = new World(plan, new SplittableRandom(1));
        script(world);
        Optional<String> violation = world.finish();
        if ((this == BLAME || this == LYING_SYNTHESIS)
                && world.workers().anyMatch(worker -> worker.lies() && !worker.setAside())) {
            return violation.or(() -> Optional.of("the liar is still in service"));
        }
        return violation;
    }

    private void shape(Plan plan) {
        switch (this) {
            case SLOT_CLASSES -> {
                plan.synthesis = 30_000;
                plan.deadlines.put(WorkClass.WINDOW, 45_000L);
            }
            case NODES_ENFORCE_CREDITS -> {
                plan.gateways = 3;
                plan.gpuSlots = new Credits(1, 1, 4);
            }
            case CREDIT_ON_ACCEPTANCE -> {
                plan.synthesis = 70;
                plan.transfer = 700;
            }
            case FINALIZER_CREDITS -> plan.policy = plan.policy.withCredits(new Credits(4, 4, 24));
            case HEDGED_WINNING, SLICES -> {
                plan.load = 60_000;
                plan.deadlines.put(WorkClass.WINNING, 2_000L);
            }
            case SCHEDULED_RESIDENCY -> {
                plan.gpus = 1;
                plan.mostLoading = 0.15;
            }
            case ABSOLUTE_REPORTS -> plan.loss = 0.1;
            case TOMBSTONES -> plan.delays = 0.4;
            case BUFFER_OWNERSHIP -> plan.synthsBeside = 2;
            case LYING_SYNTHESIS -> plan.synthNodes = 2;
            case WORKER_STOPS, GATEWAY_STOPS, ACTOR_RESTARTS -> {
                plan.gpus = 1;
                plan.proving = 30_000;
            }
            case READINESS -> plan.audit = world -> world.synths.getFirst().stop();
            case LEASES, POISON, BLAME, WATCHDOG, EPOCHS, EVIDENCE, LAST_WORKER, REPRIEVE -> {}
        }
    }

    private void script(World world) {
        switch (this) {
            case SLOT_CLASSES -> {
                backlog(world, 3);
                world.submit(world.job(START + 1_000, Plan.WINDOW, 1));
            }
            case NODES_ENFORCE_CREDITS ->
                IntStream.range(0, 3)
                        .forEach(gateway -> world.submit(gateway, world.job(START, Plan.WINNING, 1), null));
            case CREDIT_ON_ACCEPTANCE -> backlog(world, 5);
            case FINALIZER_CREDITS -> {
                backlog(world, 10);
                world.at(START, () -> world.call(0, gateway -> gateway.stallFinalizer(60_000)));
            }
            case ABSOLUTE_REPORTS -> world.submit(world.job(START + 20_000, Plan.POREP, 10));
            case BUFFER_OWNERSHIP, TOMBSTONES -> cancelEach(world);
            case HEDGED_WINNING -> {
                world.at(START, () -> world.changeCoordinator(45_000, false));
                world.at(START, () -> world.gpus.getFirst().freeze(30_000));
                world.submit(world.job(START + 100, Plan.WINNING, 1));
            }
            case SLICES -> {
                backlog(world, 2);
                world.submit(world.job(START + 5_000, Plan.WINNING, 1));
            }
            case SCHEDULED_RESIDENCY ->
                IntStream.range(0, 60)
                        .forEach(i -> world.submit(world.job(START + i, i % 2 == 0 ? Plan.POREP : Plan.SNAP, 10)));
            case LEASES -> {
                backlog(world, 2);
                world.at(START + 500, () -> world.synths.getFirst().crash(2_000));
                world.at(START + 500, () -> world.gateways.getFirst().crash(10_000));
            }
            case POISON -> {
                world.submit(0, world.job(START, Plan.POREP, 10), Role.GPU);
                backlog(world, 3);
            }
            case BLAME -> {
                world.cards.getFirst().lies = true;
                trickle(world);
            }
            case LYING_SYNTHESIS, EVIDENCE, LAST_WORKER -> {
                world.synths
                        .getFirst()
                        .memory
                        .spoil(this == LAST_WORKER ? 0.1 : 1, this == EVIDENCE ? 1 : Integer.MAX_VALUE);
                backlog(world, 10);
            }
            case REPRIEVE -> {
                Card card = world.cards.getFirst();
                card.lies = true;
                trickle(world);
                world.at(200_000, () -> {
                    card.lies = false;
                    world.gpus.getLast().stop();
                });
                world.submit(world.job(210_000, Plan.WINDOW, 1));
            }
            // More often than a partition may fail, and with word of it only after the new process has been heard.
            case WORKER_STOPS ->
                interrupt(world, 15, () -> world.gpus.getFirst().restartInOrder(500, 3_000));
            case GATEWAY_STOPS ->
                interrupt(world, 15, () -> world.gateways.getFirst().restartInOrder(500, 0));
            case ACTOR_RESTARTS ->
                interrupt(world, 3, () -> world.machines().forEach(machine -> machine.restartActor(0)));
            case READINESS -> backlog(world, 1);
            case WATCHDOG -> {
                world.cards.getFirst().hangs = true;
                backlog(world, 2);
            }
            case EPOCHS -> {
                backlog(world, 30);
                IntStream.range(1, 6).forEach(i -> world.at(i * 15_000L, () -> world.changeCoordinator(2_000, true)));
            }
        }
    }

    private static void backlog(World world, int sectors) {
        IntStream.range(0, sectors).forEach(_ -> world.submit(world.job(START, Plan.POREP, 10)));
    }

    /** Sectors that come one after another. */
    private static void trickle(World world) {
        IntStream.range(0, 6).forEach(i -> world.submit(world.job(START + 20_000L * i, Plan.POREP, 10)));
    }

    /** One long partition, which something interrupts again and again. */
    private static void interrupt(World world, int times, Runnable interruption) {
        world.submit(world.job(START, Plan.POREP, 1));
        IntStream.rangeClosed(1, times).forEach(i -> world.at(i * 20_000L, interruption));
    }

    /** Jobs that are cancelled while their first partitions are being synthesised, with the next already waiting. */
    private static void cancelEach(World world) {
        for (int i = 0; i < 30; i++) {
            JobSpec job = world.job(START + 100L * i, Plan.POREP, 20);
            world.submit(job);
            world.cancel(START + 700L * (i + 1), 0, job);
        }
    }
}
