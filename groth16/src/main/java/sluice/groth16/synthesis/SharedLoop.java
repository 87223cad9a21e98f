package sluice.groth16.synthesis;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A loop whose steps are taken by the calling thread and by whichever threads of an executor come to help. */
final class SharedLoop {
    private final int steps;
    private final IntConsumer step;
    private final AtomicInteger next = new AtomicInteger();
    private final Semaphore ended = new Semaphore(0);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private SharedLoop(int steps, IntConsumer step) {
        this.steps = steps;
        this.step = step;
    }

    /** Ends only when no step is running. After a step throws, no more are started, and the throwable is rethrown. */
    static void run(int steps, Executor helpers, IntConsumer step) {
        SharedLoop loop = new SharedLoop(steps, step);
        loop.invite(helpers);
        while (loop.next.get() < steps) {
            loop.takeStep();
        }
        loop.ended.acquireUninterruptibly(steps);
        switch (loop.failure.get()) {
            case null -> {}
            case Error error -> throw error;
            case Throwable other -> throw (RuntimeException) other;
        }
    }

    private void invite(Executor helpers) {
        try {
            for (int i = 1; i < steps; i++) {
                helpers.execute(this::takeStep);
            }
        } catch (RejectedExecutionException _) {
            // The executor is full or stopping. The caller takes the steps that nobody else does.
        }
    }

    private void takeStep() {
        int index = next.getAndIncrement();
        if (index >= steps) {
            return;
        }
        try {
            if (failure.get() == null) {
                step.accept(index);
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        } finally {
            ended.release();
        }
    }
}
