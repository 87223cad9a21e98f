package sluice.simulator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import sluice.simulator.world.Bug;
import sluice.simulator.world.World;

/**
 * The result of running many seeds.
 *
 * @param faults how many were injected, in all
 * @param violations how many seeds broke a rule
 * @param failures the first few of those
 */
record Campaign(
        int seeds,
        long faults,
        int violations,
        Map<String, Long> faultsByKind,
        Map<String, Long> jobs,
        List<Failure> failures) {
    private static final int FAILURES_SHOWN = 10;

    record Failure(long seed, String violation) {}

    /** {@code prepare} sees each world before it runs. */
    static Campaign run(long firstSeed, int seeds, Bug bug, Consumer<World> prepare) {
        Map<String, Long> faults = new TreeMap<>();
        Map<String, Long> jobs = new TreeMap<>();
        List<Failure> failures = new ArrayList<>();
        for (int i = 0; i < seeds; i++) {
            long seed = firstSeed + i;
            World world = Chaos.world(seed, bug);
            prepare.accept(world);
            outcome(world).ifPresent(violation -> failures.add(new Failure(seed, violation)));
            world.judge.faults().forEach((kind, count) -> faults.merge(label(kind), count, Long::sum));
            world.judge.verdicts().forEach((kind, count) -> jobs.merge(label(kind), count, Long::sum));
        }
        long total = faults.values().stream().mapToLong(Long::longValue).sum();
        return new Campaign(
                seeds,
                total,
                failures.size(),
                faults,
                jobs,
                failures.stream().limit(FAILURES_SHOWN).toList());
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** An exception in a state machine is a violation like any other, and its seed must be reported. */
    private static Optional<String> outcome(World world) {
        try {
            return world.finish();
        } catch (RuntimeException e) {
            return Optional.of("at %d ms, %s in %s"
                    .formatted(
                            world.agenda.now(),
                            e,
                            Arrays.stream(e.getStackTrace()).limit(4).toList()));
        }
    }
}
