package sluice.gpu;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import sluice.actors.bulk.SlotPlan;
import sluice.actors.host.Threads;
import sluice.actors.model.Offer;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;

/**
 * The circuits that a node is allowed to serve.
 *
 * @param keys those whose parameters are there, each with its key id
 * @param missing the rest, each with the reason
 */
record KeyInventory(Map<String, String> keys, Map<String, String> missing) {
    static final KeyInventory EMPTY = new KeyInventory(Map.of(), Map.of());

    /** Reads from the disk. */
    static KeyInventory take(CircuitSource source, GpuSettings settings) {
        Map<String, String> keys = new TreeMap<>();
        Map<String, String> missing = new TreeMap<>();
        for (String circuit : source.circuits()) {
            try {
                if (settings.allows(circuit)) {
                    keys.put(circuit, source.keyId(circuit));
                }
            } catch (SluiceException e) {
                missing.put(circuit, Threads.reason(e));
            }
        }
        return new KeyInventory(keys, missing);
    }

    /** What can be served with these slots, less the circuits that have failed to load. */
    Offer offer(SlotPlan plan, Map<String, String> failures) {
        Map<String, String> refusals = new TreeMap<>(missing);
        refusals.putAll(plan.refusals());
        refusals.putAll(failures);
        Map<String, String> served = new TreeMap<>(keys);
        served.keySet().retainAll(plan.witnessBytes().keySet());
        served.keySet().removeAll(failures.keySet());
        Map<String, WorkClass> classes = new TreeMap<>(plan.classes());
        classes.keySet().retainAll(served.keySet());
        return Offer.serving(plan.slots(), served, classes, Set.of(), Set.of(), refusals);
    }
}
