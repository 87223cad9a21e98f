package sluice.groth16;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Runs loops on a fixed number of threads, of which the caller is one. No task waits for another, so none deadlocks. */
public final class Workers implements Loops, AutoCloseable {
    private final int threads;
    private final ExecutorService helpers;

    public Workers(String name, int threads) {
        if (threads < 1) {
            throw new SluiceException("the number of threads must be at least 1, not " + threads);
        }
        this.threads = threads;
        this.helpers = Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().name(name + "-", 1).daemon().factory());
    }

    public static Workers onAllCores(String name) {
        return new Workers(name, Runtime.getRuntime().availableProcessors());
    }

    @Override
    public int threads() {
        return threads;
    }

    @Override
    public void forRanges(long count, long grain, Range body) {
        new Loop(count, grain, body).runFor(Long.MAX_VALUE);
    }

    /**
     * The same threads, for loops that pause. No range starts once a slice has lasted its length, and {@code between}
     * runs on the caller before each slice, while the other threads are idle. It may throw, or run loops of its own.
     */
    public Loops sliced(Duration length, Runnable between) {
        return new Loops() {
            @Override
            public int threads() {
                return threads;
            }

            @Override
            public void forRanges(long count, long grain, Range body) {
                Loop loop = new Loop(count, grain, body);
                while (loop.rangesLeft() > 0) {
                    between.run();
                    loop.runFor(length.toNanos());
                }
            }
        };
    }

    @Override
    public void close() {
        helpers.close();
    }

    private final class Loop {
        private final long count;
        private final long grain;
        private final Range body;
        private final AtomicLong next = new AtomicLong();
        private final AtomicReference<Throwable> failure = new AtomicReference<>();

        Loop(long count, long grain, Range body) {
            this.count = count;
            this.grain = grain;
            this.body = body;
        }

        long rangesLeft() {
            return Math.ceilDiv(count - next.get(), grain);
        }

        /** Joins its helpers even if interrupted, because the caller is about to free the memory that they use. */
        void runFor(long nanos) {
            long start = System.nanoTime();
            long wanted = Math.min(threads, rangesLeft());
            List<CompletableFuture<Void>> started = new ArrayList<>();
            for (int thread = 1; thread < wanted; thread++) {
                started.add(CompletableFuture.runAsync(() -> work(start, nanos), helpers));
            }
            work(start, nanos);
            started.forEach(CompletableFuture::join);
            Throwable thrown = failure.get();
            if (thrown instanceof Error error) {
                throw error;
            }
            if (thrown instanceof RuntimeException exception) {
                throw exception;
            }
        }

        private void work(long start, long nanos) {
            try {
                do {
                    long from = next.getAndAdd(grain);
                    if (from >= count) {
                        return;
                    }
                    body.run(from, Math.min(count, from + grain));
                } while (failure.get() == null && System.nanoTime() - start < nanos);
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        }
    }
}
