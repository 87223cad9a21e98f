package sluice.gpu;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.NodeRuntime;
import sluice.actors.WorkerHost;
import sluice.actors.credit.GpuLedger;
import sluice.actors.host.Threads;
import sluice.actors.model.Mode;
import sluice.actors.model.Role;
import sluice.actors.protocol.Message.Control;
import sluice.actors.protocol.Message.ToGpuWorker;
import sluice.actors.protocol.Status;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.DeviceFaultException;

/**
 * The actor of one device. What a device's threads were doing at a fault cannot be known or undone, so its {@link
 * DeviceSession} ends there. For a card that is the end of the process. A {@linkplain #renewing hedge} gets a new one.
 */
public final class GpuWorker extends WorkerHost<ToGpuWorker> {
    private static final Logger LOG = LoggerFactory.getLogger(GpuWorker.class);
    /** Sessions start at least this far apart, so that one which always fails never makes its process unhealthy. */
    private static final int TICKS_BETWEEN_SESSIONS = 60;

    private final NodeRuntime runtime;
    private final String shortName;
    private final Supplier<Backend> backends;
    private final CircuitSource source;
    private final GpuSettings settings;
    /** Absent if the worker renews itself. */
    private final @Nullable Consumer<String> onFault;

    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final AtomicReference<@Nullable String> fault = new AtomicReference<>();
    private volatile DeviceSession session;
    private long nextSessionAt = Long.MIN_VALUE;

    /**
     * The backend stays the caller's to close, after the runtime.
     *
     * @param name unique within the runtime, such as {@code gpu0}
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
        this(runtime, name, source, settings, () -> backend, onFault);
    }

    private GpuWorker(
            NodeRuntime runtime,
            String name,
            CircuitSource source,
            GpuSettings settings,
            Supplier<Backend> backends,
            @Nullable Consumer<String> onFault) {
        super(runtime, name, Role.GPU, ToGpuWorker.class);
        this.runtime = runtime;
        this.shortName = name;
        this.backends = backends;
        this.source = source;
        this.settings = settings;
        this.onFault = onFault;
        this.session = newSession();
        runtime.add(this);
        session.start(Duration.ZERO);
    }

    /**
     * A worker whose process must outlive its faults, as a gateway must its hedge's. After each it starts afresh, as a
     * new incarnation. It closes its backends itself.
     */
    public static GpuWorker renewing(
            NodeRuntime runtime, String name, Supplier<Backend> backends, CircuitSource source, GpuSettings settings) {
        return new GpuWorker(runtime, name, source, settings, backends, null);
    }

    /** Makes the known-answer test in the background, for a process that is about to open its device. */
    public static void prepareTest() {
        var _ = CompletableFuture.runAsync(KnownAnswer::shared); // If that fails, the worker tries again and says why.
    }

    /** Completes when it knows what it can prove, and the circuits that it keeps are loaded and warm. */
    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    protected GpuLedger ledger() {
        return session.ledger();
    }

    @Override
    protected Status status(long now) {
        return session.status(Optional.ofNullable(fault.get()));
    }

    @Override
    protected void tick(long now) {
        session.tick(now);
        super.tick(now);
    }

    @Override
    protected void control(Control order, long now) {
        switch (order.action()) {
            case PRELOAD -> session.preload(order);
            case EVICT -> session.evict(order);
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
    protected void recover(Throwable failure, long now) {
        if (onFault != null) {
            giveUp(failure, onFault);
            return;
        }
        long startAt = Math.max(now, nextSessionAt);
        nextSessionAt = startAt + TICKS_BETWEEN_SESSIONS * runtime.timing().tick();
        session.discard();
        session = newSession();
        session.start(Duration.ofMillis(startAt - now));
        becomeReady(); // Its node does not wait for it.
    }

    @Override
    public void close() {
        session.close();
        if (onFault == null) {
            session.backend().close();
        }
    }

    private DeviceSession newSession() {
        Consumer<LongConsumer> actor = untilRecovery();
        Consumer<Throwable> faults = cause -> {
            if (onFault != null) {
                giveUp(cause, onFault);
            } else {
                actor.accept(_ -> {
                    throw new SluiceException(Threads.reason(cause), cause);
                });
            }
        };
        var owner = new DeviceSession.Owner(shortName, actor, this::becomeReady, faults);
        return new DeviceSession(runtime, owner, backends.get(), source, settings);
    }

    /** Whoever waits for it must not run on the actor. */
    private void becomeReady() {
        if (!ready.isDone()) {
            var _ = ready.completeAsync(() -> null);
        }
    }

    private void giveUp(Throwable cause, Consumer<String> process) {
        String reason = name() + ": " + Threads.reason(cause);
        if (fault.compareAndSet(null, reason)) {
            fallSilent();
            LOG.error("The device cannot go on. {}", reason, cause instanceof SluiceException ? null : cause);
            Thread.ofPlatform().name("sluice-device-fault").start(() -> {
                ready.completeExceptionally(new DeviceFaultException(reason));
                process.accept(reason);
            });
        }
    }
}
