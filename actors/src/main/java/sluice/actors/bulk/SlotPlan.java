package sluice.actors.bulk;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.model.Credits;
import sluice.actors.model.WorkClass;

/**
 * How a byte budget is cut into witness slots. Each class has slots of one size, that of its largest witness.
 *
 * @param witnessBytes the circuits that have a slot
 * @param classes the class of each of them
 * @param refusals those that have none, each with the reason
 */
public record SlotPlan(
        Credits slots, Map<String, Long> witnessBytes, Map<String, WorkClass> classes, Map<String, String> refusals) {
    public static final SlotPlan EMPTY = new SlotPlan(Credits.NONE, Map.of(), Map.of(), Map.of());

    /** A slot starts on a page, which is the unit that a device pins. */
    static final long ALIGNMENT = 4096;

    /** A second WindowPoSt slot is seldom used, so it comes last. */
    private static final List<WorkClass> TOP_UP_ORDER = List.of(WorkClass.WINNING, WorkClass.SEALING, WorkClass.WINDOW);

    /** Gives each class one slot, leaving out the largest circuits if it must, and then more up to {@code wanted}. */
    public static SlotPlan of(
            Map<String, Long> witnessBytes, Function<String, WorkClass> classOf, Credits wanted, long budget) {
        Map<String, Long> served = new TreeMap<>(witnessBytes);
        Map<String, String> refusals = new TreeMap<>();
        served.keySet().removeIf(circuit -> wanted.of(classOf.apply(circuit)) == 0);
        while (oneOfEach(served, classOf) > budget) {
            String largest = Collections.max(served.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            refusals.put(
                    largest,
                    "its witness takes %,d bytes, and the budget for witnesses is %,d in all"
                            .formatted(served.remove(largest), budget));
        }
        long spare = budget - oneOfEach(served, classOf);
        int[] counts = new int[WorkClass.values().length];
        for (WorkClass work : TOP_UP_ORDER) {
            long size = slotBytes(served, classOf, work);
            if (size > 0) {
                long more = Math.min(wanted.of(work) - 1L, spare / size);
                counts[work.ordinal()] = 1 + (int) more;
                spare -= more * size;
            }
        }
        Map<String, WorkClass> classes =
                served.keySet().stream().collect(Collectors.toMap(circuit -> circuit, classOf));
        return new SlotPlan(Credits.from(work -> counts[work.ordinal()]), served, classes, refusals);
    }

    WorkClass work(String circuit) {
        return Objects.requireNonNull(classes.get(circuit), circuit);
    }

    long slotBytes(WorkClass work) {
        return slotBytes(witnessBytes, this::work, work);
    }

    public long totalBytes() {
        return Stream.of(WorkClass.values())
                .mapToLong(work -> slots.of(work) * slotBytes(work))
                .sum();
    }

    private static long oneOfEach(Map<String, Long> served, Function<String, WorkClass> classOf) {
        return Stream.of(WorkClass.values())
                .mapToLong(work -> slotBytes(served, classOf, work))
                .sum();
    }

    private static long slotBytes(Map<String, Long> served, Function<String, WorkClass> classOf, WorkClass work) {
        return served.entrySet().stream()
                .filter(entry -> classOf.apply(entry.getKey()) == work)
                .mapToLong(entry -> Math.ceilDiv(entry.getValue(), ALIGNMENT) * ALIGNMENT)
                .max()
                .orElse(0);
    }
}
