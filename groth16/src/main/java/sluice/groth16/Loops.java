package sluice.groth16;

import java.util.function.IntConsumer;

/** Parallel loops. When one returns or throws, no part of it is still running. */
public interface Loops {
    int threads();

    /** Covers [0, count) with ranges that start at multiples of {@code grain}, handed out in rising order. */
    void forRanges(long count, long grain, Range body);

    default void forEach(int count, IntConsumer body) {
        forRanges(count, 1, (index, _) -> body.accept((int) index));
    }

    /** The work on the indexes from {@code from} up to {@code to}. */
    @FunctionalInterface
    interface Range {
        void run(long from, long to);
    }
}
