package sluice.simulator;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a capacity question, with all that it takes for granted.
 *
 * @param capacity of sealing alone; null for a fleet that only proves PoSt
 * @param fleet null without a report
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Sizing(
        @JsonUnwrapped @Nullable Capacity capacity,
        @Nullable Integer wantedSectorsPerDay,
        @Nullable Hardware fleet,
        List<String> assumptions) {
    private static final double GIB = 1 << 30;

    /**
     * What to have, in boxes like the one that was measured.
     *
     * @param sectorsPerDay what the working cards seal beside their PoSt
     * @param kwhPerDay the cards' energy while they prove; null if the report has none
     * @param stretch see {@link Calibration}
     */
    record Hardware(
            String model,
            int workingCards,
            int spareCards,
            int boxes,
            long hostBytesPerBox,
            long hostBytes,
            long sectorsPerDay,
            @Nullable Double kwhPerDay,
            @Nullable Double stretch,
            @Nullable Post post) {}

    /** @param share of the working cards' time */
    record Post(
            long partitionsPerDay, long partitionsPerDeadline, double deadlineSeconds, double share, boolean inTime) {}

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        if (fleet != null) {
            describe(fleet, lines);
        }
        if (capacity != null) {
            describe(capacity, lines);
        }
        lines.add("assumes:");
        assumptions.forEach(assumption -> lines.add("  - " + assumption));
        return lines;
    }

    private static void describe(Hardware fleet, List<String> lines) {
        lines.add("fleet:       %,d working and %,d spare of %s, in %,d %s"
                .formatted(
                        fleet.workingCards,
                        fleet.spareCards,
                        fleet.model,
                        fleet.boxes,
                        fleet.boxes == 1 ? "box" : "boxes"));
        lines.add("host memory: %,.1f GiB a box for Sluice, %,.1f GiB in all"
                .formatted(fleet.hostBytesPerBox / GIB, fleet.hostBytes / GIB));
        lines.add(
                "energy:      " + (fleet.kwhPerDay == null ? "unknown" : "%,.1f kWh a day".formatted(fleet.kwhPerDay)));
        Post post = fleet.post;
        if (post != null) {
            lines.add("WindowPoSt:  %,d partitions a day in %.1f%% of the GPUs' time; a deadline's %,d take %,.0f s%s"
                    .formatted(
                            post.partitionsPerDay,
                            100 * post.share,
                            post.partitionsPerDeadline,
                            post.deadlineSeconds,
                            post.inTime ? "" : ", which is TOO LONG"));
        }
    }

    private void describe(Capacity capacity, List<String> lines) {
        String synthesis =
                capacity.synthNodes() == 0 ? "synthesis beside each" : capacity.synthNodes() + " synthesis nodes";
        long sealed = fleet == null ? capacity.sectorsPerDay() : fleet.sectorsPerDay;
        String besidePost = fleet == null || fleet.post == null ? "" : " beside WindowPoSt";
        String verdict = wantedSectorsPerDay == null
                ? ""
                : (sealed >= wantedSectorsPerDay ? ", which covers %,d" : ", short of %,d")
                        .formatted(wantedSectorsPerDay);
        lines.add("cluster:     %d GPUs, %s, %d gateways with %d sealing credits each"
                .formatted(capacity.gpus(), synthesis, capacity.gateways(), capacity.finalizerCredits()));
        lines.add("sustains:    %,d sectors a day%s%s".formatted(sealed, besidePost, verdict));
        lines.add("busy:        GPUs %.1f%%, synthesis %.1f%%, finalizers %.1f%%"
                .formatted(100 * capacity.gpuBusy(), 100 * capacity.synthesisBusy(), 100 * capacity.finalizerBusy()));
        lines.add("limited by:  " + capacity.limit());
        lines.add("coordinator: %,d reports a second, %.0f microseconds a partition, %.1f%% of one core"
                .formatted(capacity.reportsPerSecond(), capacity.decisionMicros(), 100 * capacity.coordinatorBusy()));
    }
}
