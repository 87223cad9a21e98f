package sluice.gpu;

import java.util.HashMap;
import java.util.Map;
import sluice.actors.bulk.SlotPool;
import sluice.actors.model.Offer;
import sluice.actors.model.Timing;

/** What a GPU node offers: its equipment, less the circuits that have lately failed to load. */
final class Catalogue {
    /** A circuit that failed to load is withdrawn for at least this many ticks, and for this many times the loss. */
    private static final int PENALTY = 10;

    private final Timing timing;
    private final Map<String, String> failures = new HashMap<>();
    private final Map<String, Long> withdrawnUntil = new HashMap<>();
    private Device.Equipment equipment;
    private boolean open;

    Catalogue(Timing timing, Device.Equipment none) {
        this.timing = timing;
        this.equipment = none;
    }

    SlotPool slots() {
        return equipment.slots();
    }

    boolean isOpen() {
        return open;
    }

    boolean matches(KeyInventory inventory) {
        return equipment.inventory().equals(inventory);
    }

    /** Offers nothing, while the device is being equipped. */
    void shut() {
        open = false;
    }

    void open(Device.Equipment fresh, long now) {
        equipment = fresh;
        open = true;
        failures.clear();
        withdrawnUntil.clear();
        fresh.failures().forEach((circuit, reason) -> withdraw(circuit, reason, 0, now));
    }

    /** The failure is not held for good, since the operator may mend the file. */
    void withdraw(String circuit, String reason, long lostMillis, long now) {
        failures.put(circuit, reason);
        withdrawnUntil.put(circuit, now + PENALTY * Math.max(timing.tick(), lostMillis));
    }

    /** Offers again what has been withdrawn for long enough, and returns whether there was any. */
    boolean restore(long now) {
        withdrawnUntil.values().removeIf(until -> until <= now);
        return failures.keySet().retainAll(withdrawnUntil.keySet());
    }

    Offer offer() {
        return open ? equipment.inventory().offer(slots().plan(), failures) : Offer.STARTING;
    }
}
