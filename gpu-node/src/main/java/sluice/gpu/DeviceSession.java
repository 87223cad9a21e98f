package sluice.gpu;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import sluice.actors.NodeRuntime;
import sluice.actors.credit.GpuLedger;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Resident;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message.Control;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.DeviceFaultException;

/**
 * A device from its start until its first fault: a {@link GpuLedger}, a thread that does what the ledger orders, and
 * the upkeep of what it offers. Its methods run on the worker's actor, but for {@link #close}.
 */
final class DeviceSession {
    private static final int TICKS_PER_SURVEY = 5;
    private static final int SECONDS_TO_LET_GO = 60;

    /**
     * What a session tells its worker, from any thread.
     *
     * @param actor runs an event on the actor
     * @param onReady runs each time that no circuit is left pending
     */
    record Owner(String name, Consumer<LongConsumer> actor, Runnable onReady, Consumer<Throwable> onFault) {}

    private final String name;
    private final Owner owner;
    private final Backend backend;
    private final GpuSettings settings;
    private final HostWork hostWork;
    private final DeviceThread thread;
    private final ProvingDevice device;
    private final Catalogue catalogue;
    private final DeviceExecutor executor;
    private final GpuLedger ledger;
    /** Orders to preload circuits that are pending. */
    private final List<Control> preloads = new ArrayList<>();

    private boolean examining;
    private boolean surveying;
    private long ticks;
    private long slice = -1;
    private long sliceSeenAt;
    private long busyAt;

    DeviceSession(NodeRuntime runtime, Owner owner, Backend backend, CircuitSource source, GpuSettings settings) {
        this.name = runtime.nameOf(owner.name);
        this.owner = owner;
        this.backend = backend;
        this.settings = settings;
        this.hostWork = new HostWork(owner.name, settings.watchdog());
        this.thread = new DeviceThread(owner.name, owner.onFault);
        this.device = new ProvingDevice(backend, source, settings, runtime.buffers(), thread, hostWork);
        this.catalogue = new Catalogue(
                name, runtime.timing(), settings, backend.deviceMemory().budget(), device.equipment());
        this.executor = new DeviceExecutor(runtime, settings, device, thread, catalogue, owner.actor);
        this.ledger = executor.ledger();
    }

    /** It serves only after a known-answer test, and a circuit only once it has examined that. */
    void start(Duration delay) {
        thread.atStop(device::close);
        thread.submit(() -> device.pause(delay));
        thread.submit(device::test);
        thread.submit(this::equip);
        thread.start();
    }

    Backend backend() {
        return backend;
    }

    GpuLedger ledger() {
        return ledger;
    }

    /** @param fault why the session is over, if it is */
    GpuStatus status(Optional<String> fault) {
        return new GpuStatus(
                name,
                backend.description(),
                settings.fallback(),
                fault.map(reason -> ledger.offer().in(Mode.SET_ASIDE, reason)).orElseGet(ledger::offer),
                catalogue.slots().inUse(),
                catalogue.slots().plan().totalBytes(),
                ledger.held(),
                device.residents().snapshot(),
                backend.deviceMemory(),
                settings.hostBytes(),
                settings.slotBytes(),
                executor.proved(),
                device.timeline().busyMillis(),
                device.timeline().spans());
    }

    void tick(long now) {
        watch(now);
        if (!catalogue.isOpen()) {
            return;
        }
        if (++ticks % TICKS_PER_SURVEY == 0 && !surveying) {
            survey();
        }
        if (ledger.held().isEmpty()) {
            releaseIfIdle(now);
        }
        upkeep(now);
    }

    void preload(Control order) {
        String circuit = order.circuit();
        Offer offer = catalogue.offer();
        if (!catalogue.isOpen() || offer.pending().contains(circuit)) {
            preloads.add(order);
        } else if (offer.circuits().containsKey(circuit)) {
            executor.preload(
                    circuit,
                    (loaded, millis) -> order.replyTo().tell(new ControlResult(name, "", loaded, millis, 0)),
                    reason -> order.replyTo().tell(ControlResult.refused(name, reason)));
        } else {
            String reason = offer.refusals().getOrDefault(circuit, name + " does not serve " + circuit);
            order.replyTo().tell(ControlResult.refused(name, reason));
        }
    }

    void evict(Control order) {
        String circuit = order.circuit();
        Optional<Resident> loaded = device.residents().snapshot().stream()
                .filter(resident -> resident.circuit().equals(circuit))
                .findAny();
        if (loaded.filter(Resident::kept).isPresent()) {
            order.replyTo().tell(ControlResult.refused(name, circuit + " is kept loaded"));
        } else if (ledger.held().stream().anyMatch(held -> held.circuit().equals(circuit))) {
            order.replyTo().tell(ControlResult.refused(name, circuit + " is in use"));
        } else if (loaded.isPresent()) {
            thread.submit(() -> {
                long bytes = device.residents().evict(circuit);
                executor.report(now -> {
                    ledger.settle(now);
                    order.replyTo().tell(new ControlResult(name, "", true, 0, bytes));
                });
            });
        } else {
            order.replyTo().tell(ControlResult.done(name, false));
        }
    }

    /** Stops its threads, and frees its memory unless the device has faulted or is stuck. It blocks meanwhile. */
    void close() {
        thread.close();
        hostWork.close();
    }

    /**
     * Ends a session whose process goes on. Its witnesses are recalled, and its memory and backend are freed in the
     * background, unless some thread never lets go of them.
     */
    void discard() {
        thread.atStop(() -> {});
        executor.recallSlots();
        Thread.ofPlatform().daemon().name("sluice-" + owner.name + "-discard").start(() -> {
            close();
            for (int waited = 0; waited < SECONDS_TO_LET_GO; waited++) {
                if (thread.hasEnded() && device.equipment().slots().inUse().total() == 0) {
                    device.close();
                    backend.close();
                    return;
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        });
    }

    /** On the device's thread. */
    private void equip() {
        ProvingDevice.Equipment equipment = device.equip();
        executor.report(now -> {
            catalogue.open(equipment);
            publish(now);
        });
    }

    private void publish(long now) {
        ledger.equip(catalogue.offer(), now);
        List<Control> waiting = List.copyOf(preloads);
        preloads.clear();
        waiting.forEach(this::preload);
        upkeep(now);
    }

    /** Starts the next step towards offering all that can be proved. */
    private void upkeep(long now) {
        if (examining || !catalogue.isOpen()) {
            return;
        }
        if (catalogue.isOutdated() && ledger.held().isEmpty()) {
            catalogue.shut();
            ledger.equip(catalogue.offer(), now);
            thread.submit(this::equip);
        } else {
            catalogue.nextExamination(now).ifPresentOrElse(this::examine, owner.onReady);
        }
    }

    private void examine(Catalogue.Examination next) {
        examining = true;
        executor.examine(next, now -> {
            examining = false;
            publish(now);
        });
    }

    private void survey() {
        surveying = true;
        ProvingDevice.Equipment asked = device.equipment();
        var _ = device.takeInventory().whenComplete((inventory, failure) -> {
            if (failure != null) {
                owner.onFault.accept(failure);
                return;
            }
            owner.actor.accept(now -> {
                surveying = false;
                // An inventory that was begun before the device was equipped again may be older than that one.
                if (catalogue.isOpen() && asked.equals(device.equipment()) && catalogue.surveyed(inventory)) {
                    publish(now);
                }
            });
        });
    }

    private void watch(long now) {
        long current = thread.slice();
        if (current < 0 || current != slice) {
            slice = current;
            sliceSeenAt = now;
            busyAt = current < 0 ? busyAt : now;
        } else if (now - sliceSeenAt > settings.watchdog().toMillis()) {
            owner.onFault.accept(new DeviceFaultException(
                    "a slice of " + device.activity() + " has not ended after " + (now - sliceSeenAt) + " ms"));
        }
    }

    private void releaseIfIdle(long now) {
        boolean holdsMemory = device.residents().snapshot().stream().anyMatch(resident -> !resident.kept());
        long idle = now - Math.max(busyAt, executor.lastNewsAt());
        if (holdsMemory
                && !settings.idleRelease().isZero()
                && idle >= settings.idleRelease().toMillis()) {
            thread.submit(() -> {
                device.residents().evictable().forEach(device.residents()::evict);
                executor.report(ledger::settle);
            });
        }
    }
}
