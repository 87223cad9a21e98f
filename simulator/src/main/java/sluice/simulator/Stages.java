package sluice.simulator;

import sluice.actors.attempts.AttemptPolicy;
import sluice.actors.model.Credits;
import sluice.simulator.world.Plan;

/**
 * What one partition of a sector costs at each stage, in milliseconds, and what a box has to work with.
 *
 * @param threads of synthesis, in a box that only synthesises or beside one GPU
 * @param slots for sealing, on one GPU
 */
record Stages(int partitions, int synthesis, int transfer, int proving, int finalizing, int threads, int slots) {
    static final int PARTITIONS = 10;
    static final int SYNTHESIS = 1_000;
    static final int TRANSFER = 200;
    static final int PROVING = 700;
    static final int FINALIZING = 10;
    static final int THREADS = 16;
    static final int SLOTS = 20;
    static final Stages DEFAULT = new Stages(PARTITIONS, SYNTHESIS, TRANSFER, PROVING, FINALIZING, THREADS, SLOTS);

    static final int GPUS_PER_GATEWAY = 64;
    private static final int LARGEST_BATCH = 10;

    /**
     * Each second on the clock costs real time in reports, however little is proved in it. So a slow cluster is run with
     * all its times divided by this, which changes no stage's share. They stay long beside a message's.
     */
    int speedUp(int gpus) {
        int pace = Math.max(proving, synthesis / threads);
        return Math.max(Math.ceilDiv(pace, 1_000), Math.ceilDiv(pace, 200 * gpus));
    }

    /** Of one GPU with synthesis beside it. */
    double secondsPerSector() {
        return simulate(1, 0, speedUp(1)).secondsPerSector();
    }

    /** @param synthNodes 0 puts synthesis beside each GPU */
    Capacity simulate(int gpus, int synthNodes, int speedUp) {
        var plan = new Plan();
        plan.synthesis = Math.ceilDiv(synthesis, speedUp);
        plan.transfer = Math.ceilDiv(transfer, speedUp);
        plan.proving = Math.ceilDiv(proving, speedUp);
        plan.finalizing = Math.ceilDiv(finalizing, speedUp);
        plan.synthThreads = threads;
        plan.load = 0;
        plan.batch = Math.clamp(slots / 2, 1, LARGEST_BATCH);
        plan.gpus = gpus;
        plan.synthNodes = synthNodes;
        plan.synthsBeside = synthNodes == 0 ? gpus : 0;

        // Credits beyond the threads cover the witnesses that are on the network.
        int inTransit = (int) Math.min(threads * 3L, Math.ceilDiv((long) threads * transfer, synthesis));
        plan.synthSlots = new Credits(1, 1, threads + inTransit + 2);
        plan.gpuSlots = new Credits(1, 1, slots);
        plan.gateways =
                Math.ceilDiv(gpus, Math.min(GPUS_PER_GATEWAY, AttemptPolicy.MOST_SEALING_CREDITS / (slots + 1)));
        int credits = Math.ceilDiv(gpus * (slots + 1), plan.gateways);
        plan.policy = plan.policy.withCredits(
                new Credits(1, 1, Math.max(credits, plan.policy.credits().sealing())));
        return Capacity.measure(plan, partitions, speedUp);
    }
}
