package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.bulk.SlotPool;
import sluice.actors.model.Credits;
import sluice.actors.model.Offer;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.groth16.prover.Backend.Footprint;

/**
 * What a GpuWorker knows of its circuits, and so offers. A circuit is pending until it has been examined: measured, and
 * loaded if it is kept. One that has failed to load is refused until it does load, or its file changes.
 */
final class Catalogue {
    private static final Logger LOG = LoggerFactory.getLogger(Catalogue.class);
    /** A failed load is tried again after at least this many ticks, and this many times what it cost. */
    private static final int PENALTY = 10;
    /** That delay doubles up to this many ticks. */
    private static final int LONGEST_DELAY = 600;

    /** The next circuit to examine, and whether that includes loading it. */
    record Examination(String circuit, boolean load) {}

    private record Retry(long delay, long at) {}

    private final String name;
    private final Timing timing;
    private final GpuSettings settings;
    private final long deviceBytes;
    private final Map<String, Footprint> footprints = new HashMap<>();
    private final Set<String> examined = new HashSet<>();
    private final Map<String, String> failures = new HashMap<>();
    private final Map<String, Retry> retries = new HashMap<>();
    private final Map<String, String> logged = new HashMap<>();
    private ProvingDevice.Equipment equipment;
    private KeyInventory latest = KeyInventory.EMPTY;
    private boolean open;

    Catalogue(String name, Timing timing, GpuSettings settings, long deviceBytes, ProvingDevice.Equipment none) {
        this.name = name;
        this.timing = timing;
        this.settings = settings;
        this.deviceBytes = deviceBytes;
        this.equipment = none;
    }

    SlotPool slots() {
        return equipment.slots();
    }

    boolean isOpen() {
        return open;
    }

    /** Offers nothing, while the device is being equipped. */
    void shut() {
        open = false;
    }

    /** What it knew of circuits whose files have changed is forgotten. */
    void open(ProvingDevice.Equipment fresh) {
        for (Set<String> known : List.of(examined, failures.keySet(), retries.keySet())) {
            known.removeIf(circuit -> !fresh.inventory().agrees(equipment.inventory(), circuit));
        }
        equipment = fresh;
        latest = fresh.inventory();
        open = true;
    }

    /** Takes note of the files as they now are, and returns whether that is news. */
    boolean surveyed(KeyInventory inventory) {
        boolean news = !inventory.equals(latest);
        latest = inventory;
        return news;
    }

    /** Whether files have come, gone or changed since the device was equipped. */
    boolean isOutdated() {
        return !latest.present().equals(equipment.inventory().present());
    }

    Optional<Examination> nextExamination(long now) {
        for (String circuit : equipment.inventory().byClaim()) {
            Retry retry = retries.get(circuit);
            if (retry == null ? !examined.contains(circuit) : retry.at <= now) {
                boolean kept = requireNonNull(equipment.inventory().present().get(circuit))
                        .kept();
                boolean hasSlot = slots().plan().witnessBytes().containsKey(circuit);
                return Optional.of(new Examination(circuit, hasSlot && (kept || retry != null)));
            }
        }
        return Optional.empty();
    }

    void passed(String circuit, Footprint footprint) {
        footprints.put(circuit, footprint);
        examined.add(circuit);
        failures.remove(circuit);
        retries.remove(circuit);
    }

    /** It is tried again, since a disk may recover without any change to the file. */
    void failed(String circuit, String reason, long lostMillis, long now) {
        Retry last = retries.get(circuit);
        long delay = Math.max(
                PENALTY * Math.max(timing.tick(), lostMillis),
                last == null ? 0 : Math.min(2 * last.delay, LONGEST_DELAY * timing.tick()));
        failures.put(circuit, reason);
        retries.put(circuit, new Retry(delay, now + delay));
    }

    /** While new files wait for their slots, only WinningPoSt is taken, so that the old slots fall free. */
    Offer offer() {
        if (!open) {
            return Offer.STARTING;
        }
        KeyInventory equipped = equipment.inventory();
        Assessment assessment = Assessment.of(
                equipped,
                settings,
                deviceBytes,
                circuit -> examined.contains(circuit) ? footprints.get(circuit) : null,
                failures);
        Map<String, String> served = new TreeMap<>();
        Map<String, String> refusals = new TreeMap<>(latest.missing());
        Map<String, WorkClass> classes = new TreeMap<>();
        Set<String> pending = new TreeSet<>();
        latest.present().forEach((circuit, item) -> {
            if (!latest.agrees(equipped, circuit) || assessment.pending().contains(circuit)) {
                pending.add(circuit);
            } else if (assessment.fitting().containsKey(circuit)) {
                served.put(circuit, item.keyId());
                classes.put(circuit, item.work());
            } else {
                refusals.put(circuit, requireNonNull(assessment.refusals().get(circuit)));
            }
        });
        log(served.keySet(), refusals);
        Credits slots = slots().plan().slots();
        boolean newFiles = latest.present().keySet().stream().anyMatch(circuit -> !latest.agrees(equipped, circuit));
        return Offer.serving(
                newFiles ? new Credits(slots.winning(), 0, 0) : slots, served, classes, Set.of(), pending, refusals);
    }

    /** Says each refusal once, but not that a circuit which never had files has none. */
    private void log(Set<String> served, Map<String, String> refusals) {
        logged.keySet().removeAll(served);
        refusals.forEach((circuit, reason) -> {
            boolean known = footprints.containsKey(circuit) || failures.containsKey(circuit);
            if (known && !reason.equals(logged.put(circuit, reason))) {
                LOG.warn("{} cannot prove {}: {}", name, circuit, reason);
            }
        });
    }
}
