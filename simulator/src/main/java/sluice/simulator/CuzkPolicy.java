package sluice.simulator;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import sluice.actors.model.Credits;
import sluice.simulator.world.Plan;
import sluice.simulator.world.World;

/**
 * The three ways in which cuzk has joined its synthesis workers to its GPU. Each allows a number of witnesses to exist
 * at once: one for each worker, those in the channel, and the one being proved. Giving a GPU node that many slots makes
 * the real scheduler behave as that policy does.
 */
enum CuzkPolicy {
    /** A worker's permit returns when its witness is computed, so nothing bounds the witnesses that wait. */
    RELEASE_EARLY,
    /** The permit is held until the witness enters a channel with room for one. */
    CHANNEL_OF_ONE,
    /** The same, with a channel as large as the workers. */
    CHANNEL_OF_WORKERS;

    /**
     * @param peakWitnesses with synthesis ten times faster than proving
     * @param secondsPerProof with synthesis that only just keeps up
     */
    record Outcome(String policy, int peakWitnesses, double secondsPerProof) {}

    static final int WORKERS = 10;
    /** cuzk's published times for one partition on an RTX 5070 Ti. */
    private static final long PROVING = 3_700;

    private static final long SYNTHESIS = 35_000;
    private static final int PARTITIONS = 10;
    private static final int SECTORS = 20;

    Outcome run() {
        World overloaded = queue(PROVING * WORKERS / 10, SECTORS);
        overloaded.finish().ifPresent(violation -> {
            throw new IllegalStateException(violation);
        });
        World matched = queue(SYNTHESIS, 5 * SECTORS);
        long end = 4 * SECTORS * PARTITIONS * PROVING;
        matched.meters.measure(2 * SYNTHESIS, end);
        matched.agenda.run(end, () -> false);
        double seconds = PARTITIONS * PROVING / 1000.0 / matched.meters.proving.share(1);
        return new Outcome(Campaign.label(this), overloaded.meters.peakWitnesses, Math.round(10 * seconds) / 10.0);
    }

    private World queue(long synthesis, int sectors) {
        int witnesses = switch (this) {
            case RELEASE_EARLY -> sectors * PARTITIONS;
            case CHANNEL_OF_ONE -> WORKERS + 2;
            case CHANNEL_OF_WORKERS -> 2 * WORKERS + 1;
        };
        var plan = new Plan();
        plan.gpus = 1;
        plan.synthsBeside = 1;
        plan.synthNodes = 0;
        plan.synthThreads = WORKERS;
        plan.synthSlots = new Credits(1, 1, WORKERS);
        plan.gpuSlots = new Credits(1, 1, witnesses);
        plan.policy = plan.policy.withCredits(new Credits(1, 1, witnesses + 1));
        plan.batch = 1;
        plan.load = 0;
        plan.synthesis = synthesis;
        plan.proving = PROVING;
        plan.jitter = 0.25;
        var world = new World(plan, new SplittableRandom(1));
        IntStream.range(0, sectors).forEach(_ -> world.submit(world.job(0, Plan.POREP, PARTITIONS)));
        return world;
    }
}
