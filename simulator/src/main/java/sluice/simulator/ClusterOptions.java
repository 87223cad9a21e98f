package sluice.simulator;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sluice.actors.attempts.AttemptPolicy;
import sluice.actors.model.Credits;
import sluice.groth16.SluiceException;
import sluice.simulator.world.Plan;

/** The cluster and the stage times of a capacity question. */
final class ClusterOptions {
    /** Larger clusters take minutes and gigabytes to simulate. */
    private static final int MOST_NODES = 5_000;

    private static final int MOST_MILLIS = 300_000;
    private static final int LARGEST_BATCH = 10;
    private static final int GPUS_PER_GATEWAY = 64;
    /** Sizing leaves this much of each stage unused, since none stays wholly busy. */
    private static final double USABLE = 0.95;

    @Option(names = "--gpus", paramLabel = "N", description = "Find what this many GPUs sustain, and what limits them.")
    private @Nullable Integer gpus;

    @Option(
            names = "--sectors-per-day",
            paramLabel = "N",
            description = "Find the boxes that this rate needs. A count that is given is kept.")
    private @Nullable Integer sectorsPerDay;

    @Option(
            names = "--synth-nodes",
            paramLabel = "N",
            description =
                    "Boxes that only synthesise. 0 puts synthesis beside each GPU. Default: as many as are needed.")
    private @Nullable Integer synthNodes;

    @Option(
            names = "--synth-threads",
            paramLabel = "N",
            description = "Synthesis threads in a box (default: ${DEFAULT-VALUE}).")
    private int synthThreads = 16;

    @Option(
            names = "--gpu-slots",
            paramLabel = "N",
            description = "Sealing slots on a GPU (default: ${DEFAULT-VALUE}).")
    private int gpuSlots = 20;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "Partitions in a sector (default: ${DEFAULT-VALUE}).")
    private int partitions = 10;

    @Option(
            names = "--synthesis-ms",
            paramLabel = "MS",
            description = "One thread's time for a witness (default: ${DEFAULT-VALUE}).")
    private int synthesis = 1_000;

    @Option(
            names = "--transfer-ms",
            paramLabel = "MS",
            description = "A witness's time on the network (default: ${DEFAULT-VALUE}).")
    private int transfer = 200;

    @Option(
            names = "--gpu-ms",
            paramLabel = "MS",
            description = "A GPU's time for a partition (default: ${DEFAULT-VALUE}).")
    private int proving = 700;

    @Option(names = "--finalize-ms", paramLabel = "MS", description = "One pairing check (default: ${DEFAULT-VALUE}).")
    private int finalizing = 10;

    boolean asked() {
        return gpus != null || sectorsPerDay != null || synthNodes != null;
    }

    @Nullable
    Integer sectorsPerDay() {
        return sectorsPerDay;
    }

    Capacity measure() {
        return Capacity.measure(plan(), within("--partitions", partitions, 1, 1_000));
    }

    private Plan plan() {
        var plan = new Plan();
        plan.synthesis = within("--synthesis-ms", synthesis, 1, MOST_MILLIS);
        plan.transfer = within("--transfer-ms", transfer, 0, MOST_MILLIS);
        plan.proving = within("--gpu-ms", proving, 50, MOST_MILLIS);
        plan.finalizing = within("--finalize-ms", finalizing, 0, 10_000);
        plan.synthThreads = within("--synth-threads", synthThreads, 1, 1_024);
        plan.load = 0;
        plan.batch = Math.clamp(gpuSlots / 2, 1, LARGEST_BATCH);
        double wanted = sectorsPerDay == null
                ? 0
                : within("--sectors-per-day", sectorsPerDay, 1, Integer.MAX_VALUE) / USABLE * partitions / Capacity.DAY;
        plan.gpus = within(
                "the number of GPUs",
                gpus != null ? gpus : Math.max(1, (int) Math.ceil(wanted * proving)),
                1,
                MOST_NODES);
        double rate = sectorsPerDay != null ? wanted : plan.gpus / USABLE / proving;
        int needed = (int) Math.ceil(rate * synthesis / synthThreads);
        plan.synthNodes =
                within("the number of synthesis nodes", Objects.requireNonNullElse(synthNodes, needed), 0, MOST_NODES);
        plan.synthsBeside = plan.synthNodes == 0 ? plan.gpus : 0;
        // Credits beyond the threads cover the witnesses that are on the network.
        int inTransit = (int) Math.min(synthThreads * 3L, Math.ceilDiv((long) synthThreads * transfer, synthesis));
        plan.synthSlots = new Credits(1, 1, synthThreads + inTransit + 2);
        plan.gpuSlots = new Credits(1, 1, within("--gpu-slots", gpuSlots, 1, 256));
        plan.gateways = Math.ceilDiv(
                plan.gpus, Math.min(GPUS_PER_GATEWAY, AttemptPolicy.MOST_SEALING_CREDITS / (gpuSlots + 1)));
        int credits = Math.ceilDiv(plan.gpus * (gpuSlots + 1), plan.gateways);
        plan.policy = plan.policy.withCredits(
                new Credits(1, 1, Math.max(credits, plan.policy.credits().sealing())));
        return plan;
    }

    static int within(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new SluiceException("%s must be from %,d to %,d, not %,d".formatted(what, least, most, value));
        }
        return value;
    }
}
