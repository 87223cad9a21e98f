package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.bulk.Buffer;
import sluice.actors.bulk.Buffers;
import sluice.actors.bulk.SlotPlan;
import sluice.actors.bulk.SlotPool;
import sluice.actors.host.Threads;
import sluice.actors.model.Resident;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;

/** What a GPU node does with its backend. Every method blocks, and runs on the device's thread. */
final class Device {
    private static final Logger LOG = LoggerFactory.getLogger(Device.class);
    /** Enough scalars to take a warm-up through every kernel. */
    private static final int WARM_SCALARS = 4096;

    /** The sums of a batch, with each partition's share of the time. */
    record Result(List<GroupSums> sums, long millis, Map<Phase, Long> phases) {}

    /** What a node can serve, with the circuits that it should keep and could not load. */
    record Equipment(KeyInventory inventory, SlotPool slots, Map<String, String> failures) {}

    private record Blueprint(Shape shape, Backend.Footprint footprint) {}

    private final Backend backend;
    private final CircuitSource source;
    private final GpuSettings settings;
    private final Buffers buffers;
    private final DeviceThread thread;
    private final Executor helper;
    private final Residency residency;
    private final Timeline timeline = new Timeline();
    private Equipment equipment;
    private Backend.Pin pin = Backend.Pin.NONE;

    Device(
            Backend backend,
            CircuitSource source,
            GpuSettings settings,
            Buffers buffers,
            DeviceThread thread,
            Executor helper) {
        this.backend = backend;
        this.source = source;
        this.settings = settings;
        this.buffers = buffers;
        this.thread = thread;
        this.helper = helper;
        this.residency = new Residency(backend, settings);
        this.equipment = new Equipment(KeyInventory.EMPTY, new SlotPool(SlotPlan.EMPTY, buffers), Map.of());
    }

    Residency residency() {
        return residency;
    }

    Timeline timeline() {
        return timeline;
    }

    Equipment equipment() {
        return equipment;
    }

    /** Cuts and pins the slots, and loads the circuits that are kept. No slot may be in use. */
    Equipment equip() {
        KeyInventory inventory = aside(() -> KeyInventory.take(source, settings));
        for (Resident resident : residency.snapshot()) {
            String circuit = resident.circuit();
            if (!Objects.equals(
                    inventory.keys().get(circuit), equipment.inventory.keys().get(circuit))) {
                residency.evict(circuit);
            }
        }
        freeSlots();
        SlotPool slots = aside(() -> new SlotPool(plan(inventory), buffers));
        equipment = new Equipment(inventory, slots, Map.of());
        if (slots.plan().totalBytes() > 0) {
            pin = backend.pin(slots.memory());
        }
        equipment = new Equipment(
                inventory, slots, loadKept(slots.plan().witnessBytes().keySet()));
        return equipment;
    }

    /** Returns false if it was loaded already. {@code abandon} is asked between slices. */
    boolean load(String circuit, BooleanSupplier abandon) {
        if (residency.use(circuit) != null) {
            return false;
        }
        Blueprint blueprint = aside(() -> {
            Shape shape = source.shape(circuit);
            return new Blueprint(shape, backend.footprint(shape));
        });
        Timeline.Stopwatch watch = timeline.start(circuit, Phase.LOAD);
        try (ParameterFile file = source.parameters(circuit)) {
            residency.load(
                    circuit,
                    source.work(circuit),
                    blueprint.shape,
                    file,
                    blueprint.footprint,
                    new Pacer(thread, watch, abandon, abandon));
        } finally {
            watch.stop();
        }
        return true;
    }

    /**
     * Stops early, at a boundary between partitions, once {@code giveWay} holds.
     *
     * @throws CancellationException if a slot is retired meanwhile, or the circuit is no longer loaded
     */
    Result prove(String circuit, List<Buffer> slots, BooleanSupplier giveWay) {
        Residency.Entry entry = residency.use(circuit);
        List<Buffer.Loan> loans =
                slots.stream().map(Buffer::borrow).filter(Objects::nonNull).toList();
        Timeline.Stopwatch watch = timeline.start(circuit, Phase.UPLOAD);
        try {
            if (entry == null || loans.size() < slots.size()) {
                throw new CancellationException();
            }
            List<Witness> witnesses = loans.stream()
                    .map(loan -> new Witness(entry.layout(), loan.bytes()))
                    .toList();
            BooleanSupplier recalled = () -> loans.stream().anyMatch(Buffer.Loan::recalled);
            List<GroupSums> sums = entry.loaded().prove(witnesses, new Pacer(thread, watch, recalled, giveWay));
            watch.stop();
            return new Result(sums, watch.share(sums.size()), watch.phaseShares(sums.size()));
        } finally {
            loans.forEach(Buffer.Loan::close);
        }
    }

    /** @throws DeviceFaultException if the device gives a wrong answer */
    void test() {
        KnownAnswer test = aside(KnownAnswer::shared);
        try {
            test.run(backend, _ -> thread.betweenSlices());
        } catch (OutOfDeviceMemoryException e) {
            if (residency.evictable().isEmpty()) {
                throw e;
            }
            residency.evictable().forEach(residency::evict);
            test();
        }
    }

    /** Waits, while still serving WinningPoSt. */
    void pause(Duration time) {
        thread.await(new CompletableFuture<Boolean>().completeOnTimeout(true, time.toMillis(), TimeUnit.MILLISECONDS));
    }

    void close() {
        residency.snapshot().forEach(resident -> residency.evict(resident.circuit()));
        freeSlots();
    }

    private SlotPlan plan(KeyInventory inventory) {
        Map<String, Long> sizes = new TreeMap<>();
        inventory
                .keys()
                .keySet()
                .forEach(circuit -> sizes.put(circuit, source.layout(circuit).bytes()));
        return SlotPlan.of(sizes, source::work, settings.slots(), settings.slotBytes());
    }

    private Map<String, String> loadKept(Set<String> circuits) {
        Map<String, String> failures = new TreeMap<>();
        for (String circuit : circuits.stream()
                .filter(circuit -> settings.keeps(circuit, source.work(circuit)))
                .sorted(Comparator.comparing(source::work))
                .toList()) {
            try {
                if (load(circuit, () -> false) && source.work(circuit) == WorkClass.WINNING) {
                    warm(circuit);
                }
            } catch (DeviceFaultException e) {
                throw e;
            } catch (SluiceException e) {
                LOG.warn("Cannot keep {} loaded: {}", circuit, e.getMessage());
                if (!(e instanceof OutOfDeviceMemoryException)) {
                    failures.put(circuit, Threads.reason(e));
                }
            }
        }
        return failures;
    }

    /** Proves nonsense once, so that no kernel is first loaded during a real proof. The CPU has no kernels to load. */
    private void warm(String circuit) {
        if (backend.deviceMemory().total() == 0) {
            return;
        }
        Buffer slot = equipment.slots.take(circuit, () -> {});
        try (Buffer.Loan loan = requireNonNull(slot.borrow())) {
            long scalars =
                    Math.min(requireNonNull(residency.use(circuit)).layout().scalars(), WARM_SCALARS);
            var random = new SplittableRandom(0);
            loan.bytes().fill((byte) 0);
            for (long i = 0; i < scalars; i++) {
                (i == 0 ? Fr.ONE : Fr.random(random)).write(loan.bytes(), i * Fr.BYTES);
            }
            prove(circuit, List.of(slot), () -> false);
        } finally {
            slot.retire();
        }
    }

    /** Runs slow host work on another thread, so that it delays no WinningPoSt and is not taken for a hung slice. */
    private <T> T aside(Supplier<T> work) {
        return thread.await(CompletableFuture.supplyAsync(work, helper));
    }

    private void freeSlots() {
        pin.close();
        pin = Backend.Pin.NONE;
        equipment.slots.close();
        equipment = new Equipment(equipment.inventory, new SlotPool(SlotPlan.EMPTY, buffers), Map.of());
    }
}
