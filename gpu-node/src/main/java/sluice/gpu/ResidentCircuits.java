package sluice.gpu;

import static java.util.Objects.requireNonNull;
import static sluice.gpu.Room.size;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.actors.model.Resident;
import sluice.actors.model.WorkClass;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.shape.WitnessLayout;

/**
 * The circuits that are loaded on one backend, within the host and device budgets. It decides what to evict and how
 * much of the device a circuit gets; when to load is the ledger's choice. Only the device's thread changes it.
 */
final class ResidentCircuits {
    private static final Logger LOG = LoggerFactory.getLogger(ResidentCircuits.class);
    /** A plan this close to the least is not worth another halving. */
    private static final int FINEST_STEP = 16;

    record Entry(LoadedCircuit loaded, WitnessLayout layout, Backend.Footprint footprint, Resident description) {}

    private final Backend backend;
    private final GpuSettings settings;
    /** The least recently used first. */
    private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    /** Limits for the next load, of circuits that ran out of memory while proving. */
    private final Map<String, Long> ceilings = new HashMap<>();

    private volatile List<Resident> snapshot = List.of();

    ResidentCircuits(Backend backend, GpuSettings settings) {
        this.backend = backend;
        this.settings = settings;
    }

    /** Any thread may call this. */
    List<Resident> snapshot() {
        return snapshot;
    }

    @Nullable
    Entry use(String circuit) {
        return entries.get(circuit);
    }

    /**
     * Evicts the least recently used circuits until this one fits the device whole, or nothing more can go. If the
     * device then refuses, as a shared card may, it tries smaller plans.
     *
     * @param loader loads it within so many bytes of the device
     * @throws OutOfDeviceMemoryException if even the least plan is refused
     */
    LoadedCircuit load(
            String circuit,
            WorkClass work,
            WitnessLayout layout,
            Backend.Footprint footprint,
            LongFunction<LoadedCircuit> loader) {
        long wanted = Objects.requireNonNullElse(ceilings.remove(circuit), footprint.residentDeviceBytes());
        for (String victim : evictable()) {
            if (freeDevice() < wanted
                    || freeHost() < Room.taken(footprint, wanted).hostBytes()) {
                evict(victim);
            }
        }
        long start = System.nanoTime();
        LoadedCircuit loaded = loadWithin(Math.min(wanted, freeDevice()), footprint, loader);
        var description = new Resident(
                circuit,
                work,
                loaded.hostBytes(),
                loaded.deviceBytes(),
                Threads.millisSince(start),
                settings.keeps(circuit, work));
        entries.put(circuit, new Entry(loaded, layout, footprint, description));
        publish();
        LOG.info(
                "Loaded {}{} in {} ms: {} on the device and {} on the host",
                circuit,
                loaded.isPrepared() ? ", prepared," : "",
                description.loadMillis(),
                size(description.deviceBytes()),
                size(description.hostBytes()));
        return loaded;
    }

    /** Returns the bytes that it held. */
    long evict(String circuit) {
        Entry entry = entries.remove(circuit);
        if (entry == null) {
            return 0;
        }
        publish();
        entry.loaded.close();
        return entry.description.hostBytes() + entry.description.deviceBytes();
    }

    /** Evicts a circuit so that it is next loaded with a smaller plan. Returns false if there is none. */
    boolean shrink(String circuit) {
        Entry entry = requireNonNull(entries.get(circuit));
        OptionalLong smaller = smaller(entry.description.deviceBytes(), entry.footprint);
        if (smaller.isPresent()) {
            evict(circuit);
            ceilings.put(circuit, smaller.getAsLong());
        }
        return smaller.isPresent();
    }

    /** The circuits that are not kept, the least recently used first. */
    List<String> evictable() {
        return entries.values().stream()
                .map(Entry::description)
                .filter(resident -> !resident.kept())
                .map(Resident::circuit)
                .toList();
    }

    private LoadedCircuit loadWithin(
            long deviceBytes, Backend.Footprint footprint, LongFunction<LoadedCircuit> loader) {
        long plan = deviceBytes;
        while (true) {
            try {
                return loader.apply(plan);
            } catch (OutOfDeviceMemoryException e) {
                evictable().forEach(this::evict);
                plan = smaller(plan, footprint).orElseThrow(() -> e);
                if (Room.taken(footprint, plan).hostBytes() > freeHost()) {
                    throw e;
                }
                LOG.warn("{}; trying again within {}", e.getMessage(), size(plan));
            }
        }
    }

    private static OptionalLong smaller(long plan, Backend.Footprint footprint) {
        long least = footprint.leastDeviceBytes();
        long half = (plan - least) / 2;
        boolean fine = half < (footprint.residentDeviceBytes() - least) / FINEST_STEP;
        return plan <= least ? OptionalLong.empty() : OptionalLong.of(fine ? least : least + half);
    }

    /** What there would be with every circuit evicted that may be. */
    Room room() {
        var room = new Room(backend.deviceMemory().budget(), settings.hostBytes(), false);
        for (Resident resident : snapshot) {
            if (resident.kept()) {
                room = room.less(new Room(resident.deviceBytes(), resident.hostBytes(), false));
            }
        }
        return room;
    }

    private long freeDevice() {
        Backend.DeviceMemory memory = backend.deviceMemory();
        return memory.budget() - memory.used();
    }

    private long freeHost() {
        return settings.hostBytes()
                - snapshot.stream().mapToLong(Resident::hostBytes).sum();
    }

    private void publish() {
        snapshot = entries.values().stream().map(Entry::description).toList();
    }
}
