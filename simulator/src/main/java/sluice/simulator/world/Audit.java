package sluice.simulator.world;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Timing;

/**
 * Holds a settled cluster to its word. A gateway says which circuits it could prove, and is then given a job of each:
 * those and no others must be proved. That is done after an operator has cordoned, drained or stopped some workers.
 */
final class Audit {
    /** Longer than the slowest card needs to load and prove every circuit. */
    private static final long PATIENCE = 180_000;
    /** How long a job that should not be proved is watched. */
    private static final long WATCH = 20_000;

    private final World world;

    Audit(World world) {
        this.world = world;
    }

    /** {@code operator} takes workers out of service. */
    void run(Consumer<World> operator) {
        world.plan.calmFrom = 0;
        world.judge.mendHardware();
        world.cards.forEach(card -> card.hangs = false);
        var gateway = (GatewayNode) world.gateways.getFirst().nodes().getFirst();
        // Only the gateways have taken a worker out so far.
        settle();
        gateway.whyUnprovable(Plan.WINDOW)
                .ifPresent(why -> world.judge.violation("no worker is left for a PoSt: " + why));
        operator.accept(world);
        settle();
        List<JobSpec> promised = new ArrayList<>();
        List<JobSpec> denied = new ArrayList<>();
        for (String circuit : new TreeSet<>(Plan.CIRCUITS.keySet())) {
            JobSpec job = world.job(world.agenda.now(), circuit, 1);
            (gateway.whyUnprovable(circuit).isEmpty() ? promised : denied).add(job);
            world.judge.acceptedAsTrial(job);
            gateway.accept(job);
        }
        world.agenda.run(world.agenda.now() + PATIENCE, () -> promised.stream().allMatch(this::ended));
        world.agenda.run(world.agenda.now() + (denied.isEmpty() ? 0 : WATCH), () -> false);
        promised.stream()
                .filter(job -> !ended(job))
                .forEach(job -> world.judge.violation(job.circuit() + " was said to be provable, and was not proved"));
        denied.stream()
                .filter(this::ended)
                .forEach(job -> world.judge.violation(job.circuit() + " was said to be unprovable, and its job ended"));
    }

    private void settle() {
        Timing timing = world.plan.timing();
        world.agenda.run(world.agenda.now() + timing.silence() + 2 * timing.tick(), () -> false);
    }

    private boolean ended(JobSpec job) {
        return world.judge.hasEnded(job.id());
    }
}
