package sluice.simulator;

import java.util.SplittableRandom;
import sluice.simulator.world.Meters;
import sluice.simulator.world.Plan;
import sluice.simulator.world.World;

/**
 * What a cluster sustains with its queue always full, and what limits it.
 *
 * @param synthNodes 0 if synthesis runs beside each GPU
 * @param limit the stage that holds the rest back
 * @param finalizerCredits the sealing credits that each gateway was given
 * @param peakWitnesses the most that one GPU node held
 * @param decisionMicros the scheduler's real CPU time for each partition, with all the reports and ticks that it causes
 * @param coordinatorBusy the share of one core that this comes to
 */
record Capacity(
        int gpus,
        int synthNodes,
        int gateways,
        int finalizerCredits,
        long sectorsPerDay,
        double secondsPerSector,
        double gpuBusy,
        double synthesisBusy,
        double finalizerBusy,
        String limit,
        int peakWitnesses,
        long reportsPerSecond,
        double decisionMicros,
        double coordinatorBusy) {
    static final long DAY = 86_400_000;
    /** A stage this busy is the limit. */
    static final double SATURATED = 0.95;

    /** A run covers at least this many of a device's partitions, and of all partitions. */
    private static final int PARTITIONS_PER_GPU = 40;

    private static final int PARTITIONS = 2_000;

    /** @param speedUp how many times shorter the plan's stages are than the real ones */
    static Capacity measure(Plan plan, int partitionsPerSector, int speedUp) {
        int threads = plan.synthThreads * (plan.synthNodes + plan.synthsBeside);
        double millisPerPartition = Math.max((double) plan.proving / plan.gpus, (double) plan.synthesis / threads);
        long warmUp = 5_000 + 3 * (plan.synthesis + plan.transfer) + 4L * plan.batch * plan.proving;
        long window = Math.round(millisPerPartition * Math.max(PARTITIONS, PARTITIONS_PER_GPU * plan.gpus));
        var world = new World(plan, new SplittableRandom(1));
        world.meters.measure(warmUp, warmUp + window);
        long partitions = Math.round((warmUp + window) / millisPerPartition)
                + 3L * plan.gateways * plan.policy.credits().sealing();
        for (int sector = 0; sector <= partitions / partitionsPerSector; sector++) {
            world.submit(sector % plan.gateways, world.job(0, Plan.POREP, partitionsPerSector), null);
        }
        if (world.agenda.run(warmUp + window, () -> world.judge.violation() != null)) {
            throw new IllegalStateException(world.judge.violation());
        }
        return of(
                plan,
                world.meters,
                window,
                (double) world.meters.partitions.total / partitionsPerSector / speedUp,
                threads);
    }

    private static Capacity of(Plan plan, Meters meters, long window, double sectors, int threads) {
        double gpuBusy = meters.proving.share(plan.gpus);
        double synthesisBusy = meters.synthesis.share(threads);
        double finalizerBusy = meters.finalizing.share(plan.gateways * plan.finalizerThreads);
        return new Capacity(
                plan.gpus,
                plan.synthNodes,
                plan.gateways,
                plan.policy.credits().sealing(),
                Math.round(sectors * DAY / window),
                rounded(window / 1000.0 / sectors),
                rounded(gpuBusy),
                rounded(synthesisBusy),
                rounded(finalizerBusy),
                limit(gpuBusy, synthesisBusy, finalizerBusy),
                meters.peakWitnesses,
                meters.reports.total * 1000 / window,
                rounded(meters.schedulerNanos.total / 1000.0 / Math.max(1, meters.partitions.total)),
                rounded(meters.schedulerNanos.total / 1e6 / window));
    }

    private static String limit(double gpu, double synthesis, double finalizer) {
        if (gpu >= SATURATED) {
            return "gpus";
        }
        if (synthesis >= SATURATED) {
            return "synthesis";
        }
        return finalizer >= SATURATED ? "finalizers" : "slots";
    }

    static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
