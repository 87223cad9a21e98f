package sluice.gpu.cuda.msm;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.stream.IntStream;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.groth16.field.Fr;

/**
 * A scalar's 255 bits cut into windows whose widths differ by at most one, the wide ones first. Digits are signed, so a
 * window of w bits has 2^(w - 1) buckets. {@code digit_keys} in keys.cuh does the cutting.
 */
public record Windows(int count) {
    private static final int FEWEST = 11;
    private static final int MOST = 64;

    /**
     * The windows that cost the fewest multiplications: 10 for each base in each window, and 28 for each bucket. Their
     * buckets and one chunk's keys stay within the room, if any windows' do.
     */
    public static Windows cheapest(BaseSet set, long room) {
        long bases = set.variables().members();
        return IntStream.rangeClosed(FEWEST, MOST)
                .mapToObj(Windows::new)
                .min(Comparator.<Windows>comparingLong(windows -> Math.max(room, windows.bytes(set)))
                        .thenComparingLong(windows -> 10 * bases * windows.count() + 28L * windows.buckets()))
                .orElseThrow();
    }

    /** The bits of a narrow window. */
    int width() {
        return Fr.BITS / count;
    }

    /** How many windows have one bit more. */
    int wide() {
        return Fr.BITS % count;
    }

    /** For windows from 0 to {@code count}, both included. */
    int firstBit(int window) {
        return window * width() + Math.min(window, wide());
    }

    /** For windows from 0 to {@code count}, both included. */
    int firstBucket(int window) {
        return (window + Math.min(window, wide())) << (width() - 1);
    }

    int buckets() {
        return firstBucket(count);
    }

    long keyBytes(BaseSet set) {
        return (long) count * set.largestChunk() * Integer.BYTES;
    }

    /** The number with the top bit of every window set. */
    Fr bias() {
        BigInteger bias = BigInteger.ZERO;
        for (int window = 1; window <= count; window++) {
            bias = bias.setBit(firstBit(window) - 1);
        }
        return Fr.of(bias);
    }

    /** The power of two for each folded point. Bucket b stands for the digit b + 1, so a total counts once. */
    int[] exponents() {
        return IntStream.range(0, count)
                .flatMap(window -> IntStream.concat(
                        IntStream.of(firstBit(window)), IntStream.range(firstBit(window), firstBit(window + 1) - 1)))
                .toArray();
    }

    private long bytes(BaseSet set) {
        return GroupKernels.xyzzBytes(set.curve(), buckets()) + (long) buckets() * Integer.BYTES + keyBytes(set);
    }
}
