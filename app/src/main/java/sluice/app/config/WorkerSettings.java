package sluice.app.config;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import sluice.actors.model.Credits;
import sluice.app.cli.Sizes;
import sluice.filecoin.CircuitId;
import sluice.gpu.GpuSettings;
import sluice.synth.SynthSettings;

/**
 * The settings of the synthesis and GPU roles.
 *
 * @param gpu its budgets are for all of the machine's devices together
 */
public record WorkerSettings(SynthSettings synthesis, GpuSettings gpu, List<String> preload) {
    private static final long LARGEST_MARGIN = 8L << 30;

    static WorkerSettings read(Values values, Machine machine) {
        long budget = hostBudget(values, machine);
        long witnesses =
                values.unless("auto", "memory.witnesses", values::budget).orElse(budget / 5);
        if (witnesses >= budget) {
            throw values.invalid("memory.witnesses", "it leaves nothing of the budget of " + Sizes.format(budget));
        }
        var slots = new Credits(
                values.count("gpu.winning-slots"), values.count("gpu.window-slots"), values.count("gpu.sealing-slots"));
        GpuSettings gpu = GpuSettings.defaults()
                .withSlots(slots, witnesses)
                .withHostBytes(budget - witnesses)
                .withBatch(values.count("gpu.batch"))
                .withCircuits(Set.copyOf(circuits(values, "gpu.circuits")))
                .withKeep(Set.copyOf(served(values, "gpu.keep")))
                .withIdleRelease(values.unless("off", "gpu.idle-release", values::duration)
                        .orElse(Duration.ZERO))
                .withWatchdog(values.duration("gpu.watchdog"));
        var _ = CardRule.readAll(values);
        int threads = values.unless("auto", "synthesis.threads", values::count).orElse(machine.cores());
        return new WorkerSettings(SynthSettings.ofThreads(threads), gpu, served(values, "gpu.preload"));
    }

    private static long hostBudget(Values values, Machine machine) {
        long memory = machine.memoryBytes();
        long margin = values.unless("auto", "memory.margin", values::size).orElse(Math.min(memory / 8, LARGEST_MARGIN));
        long budget = values.unless("auto", "memory.budget", values::budget).orElse(memory - margin);
        if (budget <= 0) {
            throw values.invalid("memory.margin", "it leaves nothing of this machine's " + Sizes.format(memory));
        }
        // A budget written for a larger machine would only hand the decision to the kernel's OOM killer.
        return Math.min(budget, memory);
    }

    static List<String> circuits(Values values, String key) {
        return values.list(key, text -> CircuitId.parse(text).toString());
    }

    private static List<String> served(Values values, String key) {
        return among(values, key, circuits(values, "gpu.circuits"), "gpu.circuits");
    }

    /** A list of circuits that must all be allowed, unless {@code allowed} is empty. */
    static List<String> among(Values values, String key, List<String> allowed, String allower) {
        List<String> named = circuits(values, key);
        if (!allowed.isEmpty() && !allowed.containsAll(named)) {
            throw values.invalid(key, "it names a circuit that " + allower + " leaves out");
        }
        return named;
    }
}
