package sluice.gpu;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The one thread that calls a backend. It runs tasks in order, and urgent ones between the slices of any other.
 *
 * <p>It is never interrupted, since that would close the channel of a parameter file that it is reading.
 */
final class DeviceThread implements AutoCloseable {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);

    private final Queue<Runnable> ordinary = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> urgent = new ConcurrentLinkedQueue<>();
    private final AtomicLong slices = new AtomicLong();
    private final Consumer<Throwable> onFault;
    private final Thread thread;
    private volatile boolean working;
    private volatile boolean stopping;
    private volatile Runnable last = () -> {};
    private boolean inUrgentTask;

    /** Whatever a task throws is a fault, and ends the thread. */
    DeviceThread(String name, Consumer<Throwable> onFault) {
        this.onFault = onFault;
        this.thread = Thread.ofPlatform().daemon().name("sluice-" + name).unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void submit(Runnable task) {
        ordinary.add(task);
        LockSupport.unpark(thread);
    }

    void submitUrgent(Runnable task) {
        urgent.add(task);
        LockSupport.unpark(thread);
    }

    /** For the watchdog: a number that changes with every slice, or -1 while the thread waits for something else. */
    long slice() {
        return working ? slices.get() : -1;
    }

    /**
     * Called by a task between its slices. Returns whether urgent tasks ran.
     *
     * @throws CancellationException if the thread is stopping
     */
    boolean betweenSlices() {
        slices.incrementAndGet();
        if (stopping) {
            throw new CancellationException();
        }
        if (inUrgentTask || urgent.isEmpty()) {
            return false;
        }
        inUrgentTask = true;
        try {
            for (Runnable task = urgent.poll(); task != null; task = urgent.poll()) {
                task.run();
            }
        } finally {
            inUrgentTask = false;
        }
        return true;
    }

    /** Called by a task: waits for work on another thread, and meanwhile runs urgent tasks. */
    <T> T await(CompletableFuture<T> future) {
        var _ = future.whenComplete((_, _) -> LockSupport.unpark(thread));
        while (!future.isDone()) {
            if (!betweenSlices()) {
                park(() -> future.isDone() || !urgent.isEmpty());
            }
        }
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Sets what the thread does as it stops, unless it has faulted. */
    void atStop(Runnable cleanup) {
        last = cleanup;
    }

    /** Abandons the present task at its next slice. A thread that is stuck in the driver is left behind. */
    @Override
    public void close() {
        stopping = true;
        LockSupport.unpark(thread);
        try {
            thread.join(STOP_PATIENCE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    boolean hasEnded() {
        return !thread.isAlive();
    }

    private void run() {
        try {
            while (!stopping) {
                runNext();
            }
            last.run();
        } catch (RuntimeException | Error e) {
            onFault.accept(e);
        }
    }

    private void runNext() {
        working = true;
        try {
            betweenSlices();
            Runnable task = ordinary.poll();
            if (task == null) {
                park(() -> !ordinary.isEmpty() || !urgent.isEmpty());
            } else {
                task.run();
            }
        } catch (CancellationException e) {
            if (!stopping) {
                throw e;
            }
        }
    }

    /** The condition is checked first, since a lock inside a task may have used up the wake-up. */
    private void park(BooleanSupplier wanted) {
        working = false;
        while (!stopping && !wanted.getAsBoolean()) {
            LockSupport.park(this);
        }
        working = true;
    }
}
