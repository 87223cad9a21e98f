package sluice.actors.host;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;

/** Threads for work that must stay off an actor's dispatcher. */
public final class Threads {
    private Threads() {}

    /** A pool that takes tasks in order. Its threads are daemons, and end when they have been idle for a minute. */
    public static ExecutorService pool(String name, int threads) {
        var pool = new ThreadPoolExecutor(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name("sluice-" + name + "-", 0).factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** A pool for each class of work, so that PoSt never queues behind sealing. */
    public static Map<WorkClass, ExecutorService> poolsByClass(String name, int threads) {
        Map<WorkClass, ExecutorService> pools = new EnumMap<>(WorkClass.class);
        for (WorkClass work : WorkClass.values()) {
            pools.put(work, pool(name + "-" + work.name().toLowerCase(Locale.ROOT), threads));
        }
        return pools;
    }

    /** One line for a user: the message of a failure that they can act on, or else its type too. */
    public static String reason(Throwable failure) {
        Throwable cause = cause(failure);
        return cause instanceof SluiceException ? String.valueOf(cause.getMessage()) : cause.toString();
    }

    /** What a future failed with, without its wrapper. */
    public static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** From an arbitrary start, and never set back. */
    public static long steadyMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    public static long millisSince(long nanoTime) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
    }
}
