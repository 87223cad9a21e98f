package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.actors.bulk.SlotPlan;
import sluice.actors.host.Threads;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend.Footprint;

/**
 * The one rule for what a device can prove. A circuit needs its files and key, room on the device and on the host
 * beside the circuits that are kept, and a witness slot.
 *
 * @param fitting the circuits that can be proved, each with what it takes when loaded
 * @param refusals those that cannot, each with the reason
 * @param pending those for which it is not yet known
 */
public record Assessment(Map<String, Room> fitting, Map<String, String> refusals, Set<String> pending, SlotPlan slots) {

    /** Reads the files, and asks for the footprint of each circuit that has them. */
    public static Assessment of(
            CircuitSource source, GpuSettings settings, long deviceBytes, Function<String, Footprint> footprints) {
        return of(
                KeyInventory.take(source, settings),
                settings,
                deviceBytes,
                circuit -> footprints.apply(circuit),
                Map.of());
    }

    /**
     * @param footprints gives null for one that is not known yet
     * @param failures circuits that would not load, each with the reason
     */
    static Assessment of(
            KeyInventory inventory,
            GpuSettings settings,
            long deviceBytes,
            Function<String, @Nullable Footprint> footprints,
            Map<String, String> failures) {
        var result = new Assessment(
                new TreeMap<>(), new TreeMap<>(inventory.missing()), new TreeSet<>(), inventory.slots(settings));
        result.refusals.putAll(failures);
        var room = new Room(deviceBytes, settings.hostBytes(), false);
        boolean keptAreKnown = true;
        for (String circuit : inventory.byClaim()) {
            if (failures.containsKey(circuit)) {
                continue;
            }
            boolean kept = requireNonNull(inventory.present().get(circuit)).kept();
            Footprint footprint = keptAreKnown ? footprints.apply(circuit) : null;
            if (footprint == null) {
                result.pending.add(circuit);
                keptAreKnown &= !kept;
            } else if (result.admit(circuit, footprint, room) && kept) {
                room = room.less(requireNonNull(result.fitting.get(circuit)));
            }
        }
        return result;
    }

    private boolean admit(String circuit, Footprint footprint, Room room) {
        try {
            Room taken = room.place(footprint);
            if (slots.witnessBytes().containsKey(circuit)) {
                fitting.put(circuit, taken);
                return true;
            }
            refusals.put(circuit, slots.refusals().getOrDefault(circuit, "its class has no witness slots"));
        } catch (SluiceException e) {
            refusals.put(circuit, Threads.reason(e));
        }
        return false;
    }
}
