package sluice.gpu;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import sluice.actors.host.Threads;
import sluice.groth16.prover.DeviceFaultException;

/** Threads for a device's slow host work, which has no slices for the watchdog to see, and so has a deadline. */
final class HostWork implements AutoCloseable {
    /** One for the device's thread, one for a WinningPoSt between its slices, and one to look at the files. */
    private static final int THREADS = 3;

    private static final int WATCHDOGS_OF_PATIENCE = 5;

    private final ExecutorService pool;
    private final Duration patience;

    HostWork(String name, Duration watchdog) {
        this.pool = Threads.pool(name + "-helper", THREADS);
        this.patience = watchdog.multipliedBy(WATCHDOGS_OF_PATIENCE);
    }

    /** Work that overruns fails with a {@link DeviceFaultException}, since its thread is lost. */
    <T> CompletableFuture<T> run(String activity, Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, pool)
                .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        failure instanceof TimeoutException
                                ? new DeviceFaultException(
                                        activity + " has not ended after " + patience.toMillis() + " ms")
                                : failure));
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
