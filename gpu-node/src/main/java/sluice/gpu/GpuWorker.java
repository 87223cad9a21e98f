package sluice.gpu;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.NodeRuntime;
import sluice.actors.WorkerHost;
import sluice.actors.credit.GpuLedger;
import sluice.actors.host.Threads;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message.Control;
import sluice.actors.protocol.Message.ToGpuWorker;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.DeviceFaultException;

/**
 * One device as a party: a {@link GpuLedger} that the actor drives, and a thread that does what the ledger orders. It
 * serves only after a known-answer test, with WinningPoSt's parameters loaded and warm.
 */
public final class GpuWorker extends WorkerHost<ToGpuWorker> {
    private static final Logger LOG = LoggerFactory.getLogger(GpuWorker.class);
    private static final int TICKS_PER_SURVEY = 5;

    private final Backend backend;
    private final CircuitSource source;
    private final GpuSettings settings;
    private final Timing timing;
    private final Consumer<String> onFault;
    private final ExecutorService helper;
    private final DeviceThread thread;
    private final Device device;
    private final Catalogue catalogue;
    private final DeviceExecutor executor;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final AtomicReference<@Nullable String> fault = new AtomicReference<>();
    private long ticks;
    private long slice = -1;
    private long sliceSeenAt;
    private long busyAt;

    /**
     * The backend stays the caller's to close, after the site.
     *
     * @param name unique within the site, such as {@code gpu0}
     * @param onFault is told, once and on a thread of its own, that the device is hung, broken or wrong. The worker has
     *     by then fallen silent, and only a new process can use the device again
     */
    public GpuWorker(
            NodeRuntime runtime,
            String name,
            Backend backend,
            CircuitSource source,
            GpuSettings settings,
            Consumer<String> onFault) {
        super(runtime, name, Role.GPU, ToGpuWorker.class);
        this.backend = backend;
        this.source = source;
        this.settings = settings;
        this.timing = runtime.timing();
        this.onFault = onFault;
        this.helper = Threads.pool(name + "-helper", 2);
        this.thread = new DeviceThread(name, this::fault);
        this.device = new Device(backend, source, settings, runtime.buffers(), thread, helper);
        this.catalogue = new Catalogue(timing, device.equipment());
        this.executor = new DeviceExecutor(runtime, settings, device, thread, catalogue, this::post);
        runtime.add(this);
        thread.atStop(device::close);
        thread.submit(device::test);
        thread.submit(this::equip);
        thread.start();
    }

    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    protected GpuLedger ledger() {
        return executor.ledger();
    }

    @Override
    protected Status status(long now) {
        String broken = fault.get();
        return new GpuStatus(
                name(),
                backend.description(),
                settings.fallback(),
                broken == null ? ledger().offer() : ledger().offer().in(Mode.SET_ASIDE, broken),
                catalogue.slots().inUse(),
                catalogue.slots().plan().totalBytes(),
                ledger().held(),
                device.residency().snapshot(),
                backend.deviceMemory(),
                settings.hostBytes(),
                executor.proved(),
                device.timeline().busyMillis(),
                device.timeline().spans());
    }

    @Override
    protected void tick(long now) {
        watch(now);
        if (catalogue.restore(now)) {
            ledger().equip(catalogue.offer(), now);
        }
        if (ledger().held().isEmpty() && catalogue.isOpen()) {
            whenIdle(now);
        }
        super.tick(now);
    }

    /** What a device's thread was doing cannot be known or undone, so its process ends. */
    @Override
    protected void recover(Throwable failure, long now) {
        fault(failure);
    }

    @Override
    protected void control(Control order, long now) {
        switch (order.action()) {
            case PRELOAD -> whenEquipped(() -> preload(order));
            case EVICT -> evict(order);
            case RESUME -> {
                if (ledger().offer().mode() == Mode.SET_ASIDE) {
                    ledger().doubt(now);
                }
                super.control(order, now);
            }
            case CORDON, DRAIN -> super.control(order, now);
        }
    }

    @Override
    public void close() {
        thread.close();
        helper.shutdownNow();
    }

    /** On the device's thread. */
    private void equip() {
        Device.Equipment equipment = device.equip();
        executor.report(now -> {
            catalogue.open(equipment, now);
            ledger().equip(catalogue.offer(), now);
            var _ = ready.completeAsync(() -> null);
        });
    }

    private void watch(long now) {
        long current = thread.slice();
        if (current < 0 || current != slice) {
            slice = current;
            sliceSeenAt = now;
            busyAt = current < 0 ? busyAt : now;
        } else if (now - sliceSeenAt > settings.watchdog().toMillis()) {
            fault(new DeviceFaultException("a slice of work has not ended after " + (now - sliceSeenAt) + " ms"));
        }
    }

    private void whenIdle(long now) {
        boolean holdsMemory = device.residency().snapshot().stream().anyMatch(resident -> !resident.kept());
        long idle = now - Math.max(busyAt, executor.lastNewsAt());
        if (holdsMemory
                && !settings.idleRelease().isZero()
                && idle >= settings.idleRelease().toMillis()) {
            thread.submit(() -> {
                device.residency().evictable().forEach(device.residency()::evict);
                executor.report(ledger()::settle);
            });
        }
        if (++ticks % TICKS_PER_SURVEY == 0) {
            helper.execute(() -> {
                KeyInventory inventory = KeyInventory.take(source, settings);
                post(later -> reequipIfChanged(inventory, later));
            });
        }
    }

    /** Parameters have come or gone, so the slots are cut again. */
    private void reequipIfChanged(KeyInventory inventory, long now) {
        if (catalogue.isOpen()
                && !catalogue.matches(inventory)
                && ledger().held().isEmpty()) {
            catalogue.shut();
            ledger().equip(catalogue.offer(), now);
            thread.submit(this::equip);
        }
    }

    /** Runs on the actor, once the device has been through all that it has been given so far. */
    private void whenEquipped(Runnable action) {
        if (catalogue.isOpen()) {
            action.run();
        } else {
            thread.submit(() -> post(_ -> whenEquipped(action)));
        }
    }

    private void preload(Control order) {
        String circuit = order.circuit();
        Offer offer = catalogue.offer();
        if (!offer.circuits().containsKey(circuit)) {
            String reason = offer.refusals().getOrDefault(circuit, name() + " does not serve " + circuit);
            order.replyTo().tell(ControlResult.refused(name(), reason));
            return;
        }
        onDevice(order, () -> {
            long start = System.nanoTime();
            boolean loaded = device.load(circuit, () -> false);
            return new ControlResult(name(), "", loaded, loaded ? Threads.millisSince(start) : 0, 0);
        });
    }

    private void evict(Control order) {
        String circuit = order.circuit();
        boolean loaded = device.residency().snapshot().stream()
                .anyMatch(resident -> resident.circuit().equals(circuit));
        if (loaded && settings.keeps(circuit, source.work(circuit))) {
            order.replyTo().tell(ControlResult.refused(name(), circuit + " is kept loaded"));
        } else if (ledger().held().stream().anyMatch(held -> held.circuit().equals(circuit))) {
            order.replyTo().tell(ControlResult.refused(name(), circuit + " is in use"));
        } else if (loaded) {
            onDevice(
                    order,
                    () -> new ControlResult(
                            name(), "", true, 0, device.residency().evict(circuit)));
        } else {
            order.replyTo().tell(ControlResult.done(name(), false));
        }
    }

    private void onDevice(Control order, Supplier<ControlResult> work) {
        thread.submit(() -> {
            ControlResult result =
                    DeviceExecutor.orElse(work, failure -> ControlResult.refused(name(), Threads.reason(failure)));
            executor.report(now -> {
                ledger().settle(now);
                order.replyTo().tell(result);
            });
        });
    }

    private void fault(Throwable cause) {
        String reason = name() + ": " + Threads.reason(cause);
        if (fault.compareAndSet(null, reason)) {
            fallSilent();
            LOG.error("The device cannot go on. {}", reason, cause instanceof SluiceException ? null : cause);
            Thread.ofPlatform().name("sluice-device-fault").start(() -> {
                ready.completeExceptionally(new DeviceFaultException(reason));
                onFault.accept(reason);
            });
        }
    }
}
