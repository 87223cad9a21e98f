package sluice.simulator;

import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import sluice.actors.model.Credits;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Mode;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;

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
    EPOCHS("A lower epoch is refused", Bug.STALE_EPOCH);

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
        if (this == BLAME
                && ((GpuNode) world.gpus.getFirst().nodes().getFirst())
                                .stateMachine()
                                .offer()
                                .mode()
                        != Mode.SET_ASIDE) {
            return violation.or(() -> Optional.of("the lying device is still in service"));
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
            case LEASES, POISON, BLAME, WATCHDOG, EPOCHS -> {}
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
                backlog(world, 2);
            }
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

    /** Jobs that are cancelled while their first partitions are being synthesised, with the next already waiting. */
    private static void cancelEach(World world) {
        for (int i = 0; i < 30; i++) {
            JobSpec job = world.job(START + 100L * i, Plan.POREP, 20);
            world.submit(job);
            world.cancel(START + 700L * (i + 1), 0, job);
        }
    }
}
