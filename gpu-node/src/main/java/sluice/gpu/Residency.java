package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.actors.model.Resident;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.WitnessLayout;

/**
 * The circuits that are loaded on one backend, within the host and device budgets. It decides what to evict and how
 * much of the device a circuit gets; when to load is the ledger's choice. Only the device's thread changes it.
 */
final class Residency {
    private static final Logger LOG = LoggerFactory.getLogger(Residency.class);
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

    Residency(Backend backend, GpuSettings settings) {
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
     * @throws SluiceException if it can never fit, in which case nothing is evicted
     * @throws OutOfDeviceMemoryException if even the least plan is refused
     */
    void load(
            String circuit,
            WorkClass work,
            Shape shape,
            ParameterFile file,
            Backend.Footprint footprint,
            Checkpoint checkpoint) {
        requireRoom(circuit, footprint);
        long wanted = Objects.requireNonNullElse(ceilings.remove(circuit), footprint.residentDeviceBytes());
        for (String victim : evictable()) {
            if (freeDevice() < wanted || freeHost() < hostBytes(footprint, wanted)) {
                evict(victim);
            }
        }
        long start = System.nanoTime();
        LoadedCircuit loaded = loadWithin(Math.min(wanted, freeDevice()), shape, file, footprint, checkpoint);
        var description = new Resident(
                circuit,
                work,
                loaded.hostBytes(),
                loaded.deviceBytes(),
                Threads.millisSince(start),
                settings.keeps(circuit, work));
        entries.put(circuit, new Entry(loaded, shape.witnessLayout(), footprint, description));
        publish();
        LOG.info(
                "Loaded {}{} in {} ms: {} on the device and {} on the host",
                circuit,
                loaded.isPrepared() ? ", prepared," : "",
                description.loadMillis(),
                size(description.deviceBytes()),
                size(description.hostBytes()));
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
            long deviceBytes, Shape shape, ParameterFile file, Backend.Footprint footprint, Checkpoint checkpoint) {
        long plan = deviceBytes;
        while (true) {
            try {
                return backend.load(shape, file, plan, checkpoint);
            } catch (OutOfDeviceMemoryException e) {
                evictable().forEach(this::evict);
                plan = smaller(plan, footprint).orElseThrow(() -> e);
                if (hostBytes(footprint, plan) > freeHost()) {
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

    private void requireRoom(String circuit, Backend.Footprint footprint) {
        List<Resident> evictable =
                snapshot.stream().filter(resident -> !resident.kept()).toList();
        long device = freeDevice()
                + evictable.stream().mapToLong(Resident::deviceBytes).sum();
        long host =
                freeHost() + evictable.stream().mapToLong(Resident::hostBytes).sum();
        String beside = evictable.size() < snapshot.size() ? " beside the circuits that are kept" : "";
        if (footprint.leastDeviceBytes() > device) {
            throw new SluiceException("%s needs at least %s of device memory, and the budget leaves %s%s"
                    .formatted(circuit, size(footprint.leastDeviceBytes()), size(device), beside));
        }
        if (hostBytes(footprint, device) > host) {
            throw new SluiceException("%s needs %s of host memory, and the budget leaves %s%s"
                    .formatted(circuit, size(hostBytes(footprint, device)), size(host), beside));
        }
    }

    /** What the device does not hold stays on the host, so the host's share falls as the device's rises. */
    private static long hostBytes(Backend.Footprint footprint, long deviceBytes) {
        long shortfall = footprint.residentDeviceBytes() - deviceBytes;
        if (shortfall <= 0) {
            return footprint.leastHostBytes();
        }
        double streamed = (double) shortfall / (footprint.residentDeviceBytes() - footprint.leastDeviceBytes());
        return footprint.leastHostBytes()
                + (long) (streamed * (footprint.mostHostBytes() - footprint.leastHostBytes()));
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

    private static String size(long bytes) {
        return "%,d MiB".formatted(Math.ceilDiv(bytes, 1 << 20));
    }
}
