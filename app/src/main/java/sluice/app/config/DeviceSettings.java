package sluice.app.config;

import java.util.List;

/**
 * Which devices prove, and how much of them they may take.
 *
 * @param ordinals empty for every card
 * @param memoryBytes the most to take of each card, or 0 for all that is free
 * @param headroomBytes what is left of each card for other programs
 */
public record DeviceSettings(
        Choice backend, List<Integer> ordinals, long memoryBytes, long headroomBytes, int cpuThreads) {
    public enum Choice {
        AUTO,
        CPU,
        CUDA
    }

    static DeviceSettings read(Values values, Machine machine) {
        return new DeviceSettings(
                values.choice("gpu.backend", Choice.class),
                values.list("gpu.devices", text -> Values.wholeNumber(text, 0)),
                values.unless("auto", "gpu.memory", values::budget).orElse(0L),
                values.size("gpu.headroom"),
                values.unless("auto", "gpu.cpu-threads", values::count).orElse(machine.cores()));
    }
}
