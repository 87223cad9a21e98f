package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import sluice.actors.bulk.SlotPlan;
import sluice.actors.host.Threads;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;

/**
 * The circuits that a worker is allowed to serve.
 *
 * @param present those whose parameters are there
 * @param missing the rest, each with the reason
 */
record KeyInventory(Map<String, Item> present, Map<String, String> missing) {
    static final KeyInventory EMPTY = new KeyInventory(Map.of(), Map.of());

    /** @param version of the parameter file */
    record Item(String keyId, String version, WorkClass work, boolean kept, long witnessBytes) {}

    /** Reads from the disk. */
    static KeyInventory take(CircuitSource source, GpuSettings settings) {
        Map<String, Item> present = new TreeMap<>();
        Map<String, String> missing = new TreeMap<>();
        for (String circuit : source.circuits()) {
            try {
                if (settings.allows(circuit)) {
                    WorkClass work = source.work(circuit);
                    present.put(
                            circuit,
                            new Item(
                                    source.keyId(circuit),
                                    source.version(circuit),
                                    work,
                                    settings.keeps(circuit, work),
                                    source.layout(circuit).bytes()));
                }
            } catch (SluiceException e) {
                missing.put(circuit, Threads.reason(e));
            }
        }
        return new KeyInventory(present, missing);
    }

    /** The present circuits in the order in which they claim memory: the kept ones first, and by urgency. */
    List<String> byClaim() {
        Comparator<Item> claim = Comparator.comparing((Item item) -> !item.kept).thenComparing(Item::work);
        return present.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(claim))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Whether a circuit has the same files in both, or none in either. */
    boolean agrees(KeyInventory other, String circuit) {
        return Objects.equals(present.get(circuit), other.present.get(circuit));
    }

    SlotPlan slots(GpuSettings settings) {
        Map<String, Long> sizes = new TreeMap<>();
        present.forEach((circuit, item) -> sizes.put(circuit, item.witnessBytes));
        return SlotPlan.of(
                sizes, circuit -> requireNonNull(present.get(circuit)).work, settings.slots(), settings.slotBytes());
    }
}
