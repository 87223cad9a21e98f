package sluice.simulator;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sluice.groth16.SluiceException;

/** The cluster and the stage times of a capacity question. */
final class ClusterOptions {
    /** Larger clusters take minutes and gigabytes to simulate. */
    static final int MOST_NODES = 5_000;

    static final int MOST_MILLIS = 300_000;
    static final int MOST_PARTITIONS = 1_000;
    static final int MOST_THREADS = 1_024;
    static final int MOST_SLOTS = 256;

    /** Sizing leaves this much of each stage unused, since none stays wholly busy. */
    static final double USABLE = 0.95;

    static final String MARGIN = "%.0f%% of each GPU's time is kept in hand".formatted(100 * (1 - USABLE));

    private static final String DEFAULT = "a default";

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
            description = "Boxes that only synthesise. 0 puts synthesis beside each GPU. Default: as many as are"
                    + " needed, or 0 with --report.")
    private @Nullable Integer synthNodes;

    @Option(
            names = "--synth-threads",
            paramLabel = "N",
            description = "Synthesis threads in a box (default: " + Stages.THREADS + ").")
    private @Nullable Integer synthThreads;

    @Option(
            names = "--gpu-slots",
            paramLabel = "N",
            description = "Sealing slots on a GPU (default: " + Stages.SLOTS + ").")
    private @Nullable Integer gpuSlots;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "Partitions in a sector (default: " + Stages.PARTITIONS + ").")
    private @Nullable Integer partitions;

    @Option(
            names = "--synthesis-ms",
            paramLabel = "MS",
            description = "One thread's time for a witness (default: " + Stages.SYNTHESIS + ").")
    private @Nullable Integer synthesis;

    @Option(
            names = "--transfer-ms",
            paramLabel = "MS",
            description = "A witness's time on the network (default: " + Stages.TRANSFER + ").")
    private @Nullable Integer transfer;

    @Option(
            names = "--gpu-ms",
            paramLabel = "MS",
            description = "A GPU's time for a partition (default: " + Stages.PROVING + ").")
    private @Nullable Integer proving;

    @Option(
            names = "--finalize-ms",
            paramLabel = "MS",
            description = "One pairing check (default: " + Stages.FINALIZING + ").")
    private @Nullable Integer finalizing;

    boolean asked() {
        return gpus != null || sectorsPerDay != null || synthNodes != null;
    }

    @Nullable
    Integer gpus() {
        return gpus == null ? null : (Integer) within("the number of GPUs", gpus, 1, MOST_NODES);
    }

    @Nullable
    Integer sectorsPerDay() {
        return sectorsPerDay == null
                ? null
                : (Integer) within("--sectors-per-day", sectorsPerDay, 1, Integer.MAX_VALUE);
    }

    int synthNodes(int otherwise) {
        return within("the number of synthesis nodes", requireNonNullElse(synthNodes, otherwise), 0, MOST_NODES);
    }

    /** Without a report. */
    Sizing size() {
        Stages stages = over(Stages.DEFAULT);
        Integer target = sectorsPerDay();
        double wanted = target == null ? 0 : target / USABLE * stages.partitions() / Capacity.DAY;
        int cards = within(
                "the number of GPUs",
                requireNonNullElse(gpus, Math.max(1, (int) Math.ceil(wanted * stages.proving()))),
                1,
                MOST_NODES);
        double rate = target != null ? wanted : cards / USABLE / stages.proving();
        int boxes = synthNodes((int) Math.ceil(rate * stages.synthesis() / stages.threads()));

        List<String> assumptions = new ArrayList<>();
        if (proving == null) {
            assumptions.add(
                    "Each GPU is about as fast as an H100 on 32 GiB PoReps with prepared parameters. Nothing was"
                            + " measured: for your own cards, run 'sluice qualify' and pass its file as --report");
        }
        assumptions.addAll(assumptions(stages, boxes, DEFAULT));
        if (target != null && gpus == null) {
            assumptions.add(MARGIN);
        }
        assumptions.add("There is no PoSt, and no spare");
        return new Sizing(stages.simulate(cards, boxes, 1), target, null, assumptions);
    }

    /** These stages, with each value that a flag gives in its place. */
    Stages over(Stages base) {
        return new Stages(
                choose("--partitions", partitions, base.partitions(), 1, MOST_PARTITIONS),
                choose("--synthesis-ms", synthesis, base.synthesis(), 1, MOST_MILLIS),
                choose("--transfer-ms", transfer, base.transfer(), 0, MOST_MILLIS),
                choose("--gpu-ms", proving, base.proving(), 50, MOST_MILLIS),
                choose("--finalize-ms", finalizing, base.finalizing(), 0, 10_000),
                choose("--synth-threads", synthThreads, base.threads(), 1, MOST_THREADS),
                choose("--gpu-slots", gpuSlots, base.slots(), 1, MOST_SLOTS));
    }

    /** @param origin of the values that a report can give, where no flag does */
    List<String> assumptions(Stages stages, int boxes, String origin) {
        List<String> lines = new ArrayList<>(List.of(
                "Partitions in a sector: %,d%s".formatted(stages.partitions(), source(partitions, origin)),
                "A GPU proves a partition in %,d ms%s".formatted(stages.proving(), source(proving, origin)),
                "A thread computes a witness in %,d ms%s".formatted(stages.synthesis(), source(synthesis, origin)),
                "Synthesis threads %s: %,d%s"
                        .formatted(
                                boxes == 0 ? "beside each GPU" : "in a synthesis node",
                                stages.threads(),
                                source(synthThreads, origin)),
                "Sealing slots on a GPU: %,d%s".formatted(stages.slots(), source(gpuSlots, origin)),
                "A pairing check takes %,d ms%s".formatted(stages.finalizing(), source(finalizing, DEFAULT))));
        if (boxes > 0) {
            lines.add("A witness crosses the network in %,d ms%s, however many do at once"
                    .formatted(stages.transfer(), source(transfer, DEFAULT)));
        }
        lines.add("The queue is never empty, nothing fails, and a gateway serves up to %d GPUs"
                .formatted(Stages.GPUS_PER_GATEWAY));
        return lines;
    }

    private static String source(@Nullable Integer flag, String otherwise) {
        return " (" + (flag == null ? otherwise : "as given") + ")";
    }

    private static int choose(String flag, @Nullable Integer given, int otherwise, int least, int most) {
        return given == null ? otherwise : within(flag, given, least, most);
    }

    static int within(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new SluiceException("%s must be from %,d to %,d, not %,d".formatted(what, least, most, value));
        }
        return value;
    }
}
