package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import sluice.actors.bulk.Buffer;
import sluice.actors.bulk.Buffers;
import sluice.actors.bulk.SlotPlan;
import sluice.actors.bulk.SlotPool;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;

/** What a GpuWorker does with its backend. Its methods block, and run on the device's thread, unless they say otherwise. */
final class ProvingDevice {
    /** Enough scalars to take a warm-up through every kernel. */
    private static final int WARM_SCALARS = 4096;

    /** The sums of a batch, with each partition's share of the time. */
    record Result(List<GroupSums> sums, long millis, Map<Phase, Long> phases) {}

    /** The files that a device was last set up for, and its slots for them. */
    record Equipment(KeyInventory inventory, SlotPool slots) {}

    private final Backend backend;
    private final CircuitSource source;
    private final GpuSettings settings;
    private final Buffers buffers;
    private final DeviceThread thread;
    private final HostWork hostWork;
    private final ResidentCircuits residents;
    private final Timeline timeline = new Timeline();
    private final Map<String, Backend.Footprint> footprints = new HashMap<>();
    private final Map<String, PreparedTrial> trials = new HashMap<>();
    private final Map<WorkClass, Backend.Pin> pins = new EnumMap<>(WorkClass.class);
    private volatile Equipment equipment;
    private volatile String activity = "work";

    ProvingDevice(
            Backend backend,
            CircuitSource source,
            GpuSettings settings,
            Buffers buffers,
            DeviceThread thread,
            HostWork hostWork) {
        this.backend = backend;
        this.source = source;
        this.settings = settings;
        this.buffers = buffers;
        this.thread = thread;
        this.hostWork = hostWork;
        this.residents = new ResidentCircuits(backend, settings);
        this.equipment = new Equipment(KeyInventory.EMPTY, new SlotPool(SlotPlan.EMPTY, buffers));
    }

    ResidentCircuits residents() {
        return residents;
    }

    Timeline timeline() {
        return timeline;
    }

    /** Any thread may ask. */
    Equipment equipment() {
        return equipment;
    }

    /** What it is doing, such as "loading porep-32g". Any thread may ask. */
    String activity() {
        return activity;
    }

    /** Any thread may call this, and it does not block. */
    CompletableFuture<KeyInventory> takeInventory() {
        return hostWork.run("reading the parameter folder", () -> KeyInventory.take(source, settings));
    }

    /** Evicts the circuits whose files have changed, and cuts the slots. No slot may be in use. */
    Equipment equip() {
        KeyInventory inventory = thread.await(takeInventory());
        for (String circuit : equipment.inventory.present().keySet()) {
            if (!inventory.agrees(equipment.inventory, circuit)) {
                residents.evict(circuit);
                trials.remove(circuit);
            }
        }
        SlotPlan plan = inventory.slots(settings);
        boolean recut = !plan.equals(equipment.slots.plan());
        if (recut) {
            freeSlots();
        }
        equipment = new Equipment(inventory, recut ? new SlotPool(plan, buffers) : equipment.slots);
        return equipment;
    }

    /** The first call for a large circuit takes seconds. */
    Backend.Footprint footprint(String circuit) {
        Backend.Footprint footprint = footprints.get(circuit);
        if (footprint == null) {
            footprint = aside("measuring " + circuit, () -> backend.footprint(source.passingShape(circuit)));
            footprints.put(circuit, footprint);
        }
        return footprint;
    }

    /**
     * Returns false if it was loaded already. {@code abandon} is asked between slices.
     *
     * @throws SluiceException if it can never fit, in which case nothing is evicted
     */
    boolean load(String circuit, BooleanSupplier abandon) {
        if (residents.use(circuit) != null) {
            return false;
        }
        Backend.Footprint footprint = footprint(circuit);
        var _ = residents.room().place(footprint);
        Shape shape = aside("reading the shape of " + circuit, () -> source.shape(circuit));
        WorkClass work = source.work(circuit);
        activity = "loading " + circuit;
        Timeline.Stopwatch watch = timeline.start(circuit, Phase.LOAD);
        var pacer = new Pacer(thread, watch, abandon, abandon);
        try (ParameterFile file = source.parameters(circuit)) {
            PreparedTrial trial = trial(circuit);
            LoadedCircuit loaded = residents.load(
                    circuit,
                    work,
                    shape.witnessLayout(),
                    footprint,
                    bytes -> trial.trusted()
                            ? backend.load(shape, file, bytes, pacer)
                            : backend.loadPlain(shape, file, bytes, pacer));
            if (trial.trusted()) {
                trial.loaded(loaded.isPrepared(), file);
            }
        } finally {
            watch.stop();
            activity = "work";
        }
        pinSlots(work);
        if (work == WorkClass.WINNING) {
            warm(requireNonNull(residents.use(circuit)));
        }
        return true;
    }

    /**
     * Stops early, at a boundary between partitions, once {@code giveWay} holds.
     *
     * @throws CancellationException if a slot is retired meanwhile, or the circuit must first be loaded again
     */
    Result prove(String circuit, List<Buffer> slots, BooleanSupplier giveWay) {
        ResidentCircuits.Entry entry = residents.use(circuit);
        if (entry == null) {
            throw new CancellationException();
        }
        PreparedTrial trial = requireNonNull(trials.get(circuit));
        if (!entry.loaded().isPrepared() && trial(circuit).trusted()) {
            throw reload(circuit);
        }
        pinSlots(entry.description().work());
        List<Buffer.Loan> loans =
                slots.stream().map(Buffer::borrow).filter(Objects::nonNull).toList();
        Timeline.Stopwatch watch = timeline.start(circuit, Phase.UPLOAD);
        try {
            if (loans.size() < slots.size()) {
                throw new CancellationException();
            }
            List<Witness> witnesses = loans.stream()
                    .map(loan -> new Witness(entry.layout(), loan.bytes()))
                    .toList();
            BooleanSupplier recalled = () -> loans.stream().anyMatch(Buffer.Loan::recalled);
            List<GroupSums> sums = entry.loaded().prove(witnesses, new Pacer(thread, watch, recalled, giveWay));
            watch.stop();
            if (trial.wantsChecks()
                    && !trial.judge(
                            slots, aside("checking proofs of " + circuit, () -> trial.check(witnesses, sums)))) {
                throw reload(circuit);
            }
            return new Result(sums, watch.share(sums.size()), watch.phaseShares(sums.size()));
        } finally {
            loans.forEach(Buffer.Loan::close);
        }
    }

    /** @throws DeviceFaultException if the device gives a wrong answer */
    void test() {
        KnownAnswer test = aside("making the known-answer test", KnownAnswer::shared);
        try {
            test.run(backend, _ -> thread.betweenSlices());
        } catch (OutOfDeviceMemoryException e) {
            if (residents.evictable().isEmpty()) {
                throw e;
            }
            residents.evictable().forEach(residents::evict);
            test();
        }
    }

    /** Waits, while still serving WinningPoSt. */
    void pause(Duration time) {
        thread.await(new CompletableFuture<Boolean>().completeOnTimeout(true, time.toMillis(), TimeUnit.MILLISECONDS));
    }

    void close() {
        residents.snapshot().forEach(resident -> residents.evict(resident.circuit()));
        freeSlots();
    }

    /** That of the prepared file as it now is. */
    private PreparedTrial trial(String circuit) {
        String version = source.preparedVersion(circuit);
        return requireNonNull(trials.compute(
                circuit,
                (_, known) -> known != null && known.version().equals(version) ? known : new PreparedTrial(version)));
    }

    private CancellationException reload(String circuit) {
        residents.evict(circuit);
        return new CancellationException();
    }

    /** Proves nonsense once, so that no kernel is first loaded during a real proof. The CPU has no kernels to load. */
    private void warm(ResidentCircuits.Entry entry) {
        if (backend.deviceMemory().total() == 0) {
            return;
        }
        try (Arena arena = Arena.ofShared()) {
            MemorySegment witness = NativeMemory.allocate(arena, entry.layout().bytes());
            var random = new SplittableRandom(0);
            for (long i = 0; i < Math.min(entry.layout().scalars(), WARM_SCALARS); i++) {
                (i == 0 ? Fr.ONE : Fr.random(random)).write(witness, i * Fr.BYTES);
            }
            var _ = entry.loaded().prove(List.of(new Witness(entry.layout(), witness)), Checkpoint.NONE);
        }
    }

    /** Runs slow host work on another thread, so that it delays no WinningPoSt and is not taken for a hung slice. */
    private <T> T aside(String what, Supplier<T> work) {
        return thread.await(hostWork.run(what, work));
    }

    /** Slots take memory and time only from the first use of their class: those of sealing are 1.4 GiB. */
    private void pinSlots(WorkClass work) {
        MemorySegment slots = equipment.slots.memory(work);
        if (slots.byteSize() > 0) {
            pins.computeIfAbsent(work, _ -> backend.pin(slots));
        }
    }

    private void freeSlots() {
        pins.values().forEach(Backend.Pin::close);
        pins.clear();
        equipment.slots.close();
        equipment = new Equipment(equipment.inventory, new SlotPool(SlotPlan.EMPTY, buffers));
    }
}
