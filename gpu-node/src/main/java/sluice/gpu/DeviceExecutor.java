package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.NodeRuntime;
import sluice.actors.bulk.Buffer;
import sluice.actors.bulk.BulkTransfer;
import sluice.actors.credit.DeviceOrders;
import sluice.actors.credit.GpuLedger;
import sluice.actors.host.Threads;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Ending;
import sluice.actors.model.Order;
import sluice.actors.model.Resident;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend.Footprint;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.OutOfDeviceMemoryException;

/** Carries out a ledger's orders on the device's thread, and brings each answer back to the actor. */
final class DeviceExecutor implements DeviceOrders {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceExecutor.class);

    private final GpuLedger ledger;
    private final Timing timing;
    private final BulkTransfer bulk;
    private final ProvingDevice device;
    private final DeviceThread thread;
    private final Catalogue catalogue;
    private final Consumer<LongConsumer> actor;
    private final Map<AttemptId, Buffer> slots = new HashMap<>();
    /** Whether a WindowPoSt has come since the present load or batch of sealing was ordered. */
    private volatile boolean windowWaiting;

    private long proved;
    private long lastNewsAt;

    DeviceExecutor(
            NodeRuntime runtime,
            GpuSettings settings,
            ProvingDevice device,
            DeviceThread thread,
            Catalogue catalogue,
            Consumer<LongConsumer> actor) {
        this.timing = runtime.timing();
        this.bulk = runtime.bulk();
        this.device = device;
        this.thread = thread;
        this.catalogue = catalogue;
        this.actor = actor;
        this.ledger = new GpuLedger(timing, settings.batch(), settings.hedge(), this);
    }

    /** Runs work on the device, and turns into a value any failure that leaves the device sound. */
    private static <T> T orElse(Supplier<T> work, Function<RuntimeException, T> onFailure) {
        try {
            return work.get();
        } catch (DeviceFaultException e) {
            throw e;
        } catch (RuntimeException e) {
            if (!(e instanceof SluiceException || e instanceof CancellationException)) {
                LOG.error("Work on the device failed", e);
            }
            return onFailure.apply(e);
        }
    }

    GpuLedger ledger() {
        return ledger;
    }

    long proved() {
        return proved;
    }

    long lastNewsAt() {
        return lastNewsAt;
    }

    /** From the device's thread: tells the ledger what is loaded now, and then the news. */
    void report(LongConsumer news) {
        List<Resident> resident = device.residents().snapshot();
        actor.accept(now -> {
            lastNewsAt = now;
            ledger.residency(resident);
            news.accept(now);
        });
    }

    @Override
    public BufferRef openSlot(Order order) {
        AttemptId attempt = order.attempt();
        Buffer slot =
                catalogue.slots().take(order.job().circuit(), () -> actor.accept(now -> ledger.freed(attempt, now)));
        slots.put(attempt, slot);
        if (order.job().work() == WorkClass.WINDOW) {
            windowWaiting = true;
        }
        return slot.ref();
    }

    @Override
    public void closeSlot(AttemptId attempt) {
        requireNonNull(slots.remove(attempt)).retire();
        bulk.sweep();
    }

    @Override
    public void fetch(Order order, BufferRef witness) {
        AttemptId attempt = order.attempt();
        long start = System.nanoTime();
        var _ = bulk.pull(witness, slot(attempt), order.job()).whenComplete((_, failure) -> {
            long millis = Threads.millisSince(start);
            actor.accept(
                    failure == null
                            ? now -> ledger.fetched(attempt, millis, now)
                            : now -> ledger.fetchFailed(
                                    attempt, order.synth().name() + ": " + Threads.reason(failure), now));
        });
    }

    @Override
    public void load(String circuit, WorkClass work) {
        windowWaiting = false;
        boolean yields = work == WorkClass.SEALING;
        thread.submit(() -> {
            long start = System.nanoTime();
            report(orElse(
                    () -> {
                        device.load(circuit, () -> yields && windowWaiting);
                        return now -> ledger.loaded(circuit, now);
                    },
                    failure -> loadFailed(circuit, failure, Threads.millisSince(start))));
        });
    }

    /** Measures a circuit and perhaps loads it, and tells the catalogue. {@code then} follows on the actor. */
    void examine(Catalogue.Examination next, LongConsumer then) {
        String circuit = next.circuit();
        thread.submit(() -> {
            long start = System.nanoTime();
            LongConsumer finding = orElse(
                    () -> {
                        Footprint footprint = device.footprint(circuit);
                        if (next.load()) {
                            loadIfFree(circuit);
                        }
                        return _ -> catalogue.passed(circuit, footprint);
                    },
                    failure -> withdrawal(circuit, failure, Threads.millisSince(start)));
            report(finding.andThen(then));
        });
    }

    /** The answers come on the actor: whether it had to be loaded and how long that took, or why it cannot be. */
    void preload(String circuit, ObjLongConsumer<Boolean> onLoaded, Consumer<String> onFailure) {
        thread.submit(() -> {
            long start = System.nanoTime();
            LongConsumer settle = ledger::settle;
            report(settle.andThen(orElse(
                    () -> {
                        boolean loaded = device.load(circuit, () -> false);
                        long millis = loaded ? Threads.millisSince(start) : 0;
                        return _ -> onLoaded.accept(loaded, millis);
                    },
                    failure -> {
                        LongConsumer answer = _ -> onFailure.accept(Threads.reason(failure));
                        return failure instanceof OutOfDeviceMemoryException
                                ? answer
                                : withdrawal(circuit, failure, Threads.millisSince(start))
                                        .andThen(answer);
                    })));
        });
    }

    /** Gives up every slot, whatever its ledger thinks. */
    void recallSlots() {
        List.copyOf(slots.keySet()).forEach(this::closeSlot);
    }

    /** A circuit is not to blame if another program has the card for now. It is loaded when a job needs it. */
    private void loadIfFree(String circuit) {
        try {
            device.load(circuit, () -> false);
        } catch (OutOfDeviceMemoryException e) {
            LOG.warn("Cannot load {} for now: {}", circuit, e.getMessage());
        }
    }

    private LongConsumer withdrawal(String circuit, RuntimeException failure, long lostMillis) {
        if (failure instanceof CancellationException) {
            return _ -> {};
        }
        return now -> {
            catalogue.failed(circuit, Threads.reason(failure), lostMillis, now);
            ledger.equip(catalogue.offer(), now);
        };
    }

    private LongConsumer loadFailed(String circuit, RuntimeException failure, long lostMillis) {
        String reason = Threads.reason(failure);
        if (failure instanceof CancellationException) {
            return ledger::laneFree;
        }
        if (failure instanceof OutOfDeviceMemoryException) {
            // Another program has the card for now. The work goes back to the queue, and is not held to blame.
            LOG.warn("Cannot load {} for now: {}", circuit, reason);
            device.pause(Duration.ofMillis(2 * timing.tick()));
            return now -> ledger.loadFailed(circuit, Ending.REFUSED, reason, now);
        }
        return withdrawal(circuit, failure, lostMillis)
                .andThen(now -> ledger.loadFailed(circuit, Ending.GPU_FAILED, reason, now));
    }

    @Override
    public void test() {
        thread.submit(() -> {
            device.test();
            report(ledger::laneFree);
        });
    }

    @Override
    public void prove(String circuit, WorkClass work, List<AttemptId> batch) {
        List<Buffer> witnesses = batch.stream().map(this::slot).toList();
        boolean yields = work == WorkClass.SEALING;
        if (yields) {
            windowWaiting = false;
        }
        Runnable task = () -> report(orElse(
                () -> {
                    ProvingDevice.Result result = device.prove(circuit, witnesses, () -> yields && windowWaiting);
                    return now -> {
                        proved += result.sums().size();
                        ledger.proved(circuit, batch, result.sums(), result.millis(), result.phases(), now);
                    };
                },
                failure -> proofFailed(circuit, work, batch, failure)));
        if (work == WorkClass.WINNING) {
            thread.submitUrgent(task);
        } else {
            thread.submit(task);
        }
    }

    private LongConsumer proofFailed(String circuit, WorkClass work, List<AttemptId> batch, RuntimeException failure) {
        boolean again = failure instanceof CancellationException
                || (failure instanceof OutOfDeviceMemoryException
                        && work != WorkClass.WINNING
                        && device.residents().shrink(circuit));
        return again
                ? now -> ledger.interrupted(circuit, batch, now)
                : now -> ledger.proofFailed(circuit, batch, Threads.reason(failure), now);
    }

    private Buffer slot(AttemptId attempt) {
        return requireNonNull(slots.get(attempt));
    }
}
