package sluice.filecoin.hash;

import static sluice.filecoin.hash.Limbs.BITS;
import static sluice.filecoin.hash.Limbs.MASK;
import static sluice.filecoin.hash.Limbs.P0;
import static sluice.filecoin.hash.Limbs.P1;
import static sluice.filecoin.hash.Limbs.P2;
import static sluice.filecoin.hash.Limbs.P3;
import static sluice.filecoin.hash.Limbs.P4;

/**
 * A sum of products of {@link Limbs}, with one Montgomery reduction at the end.
 *
 * <p>Java cannot reach the processor's carry flag. So the sum is kept in ten columns of weight 2^52 each, whose spare
 * bits take the carries of at least 16 products. A product of limbs is split at bit 52: the upper parts are summed
 * exactly, and the sum of the lower parts is what remains of the wrapped 64-bit sum when those are taken away.
 */
final class Accumulator {
    /** -1/p modulo 2^52. */
    private static final long P_INVERSE = 0xffffeffffffffL;

    private long c0;
    private long c1;
    private long c2;
    private long c3;
    private long c4;
    private long c5;
    private long c6;
    private long c7;
    private long c8;
    private long c9;

    /** Adds a · b, where a is below 8R and b is below R. */
    void addProduct(long[] a, int at, long[] b, int bAt) {
        long a0 = a[at];
        long a1 = a[at + 1];
        long a2 = a[at + 2];
        long a3 = a[at + 3];
        long a4 = a[at + 4];
        long b0 = b[bAt];
        long b1 = b[bAt + 1];
        long b2 = b[bAt + 2];
        long b3 = b[bAt + 3];
        long b4 = b[bAt + 4];
        long h0 = high(a0, b0);
        c0 += a0 * b0 - (h0 << BITS);
        long h1 = high(a0, b1) + high(a1, b0);
        c1 += a0 * b1 + a1 * b0 - (h1 << BITS) + h0;
        long h2 = high(a0, b2) + high(a1, b1) + high(a2, b0);
        c2 += a0 * b2 + a1 * b1 + a2 * b0 - (h2 << BITS) + h1;
        long h3 = high(a0, b3) + high(a1, b2) + high(a2, b1) + high(a3, b0);
        c3 += a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0 - (h3 << BITS) + h2;
        long h4 = high(a0, b4) + high(a1, b3) + high(a2, b2) + high(a3, b1) + high(a4, b0);
        c4 += a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0 - (h4 << BITS) + h3;
        long h5 = high(a1, b4) + high(a2, b3) + high(a3, b2) + high(a4, b1);
        c5 += a1 * b4 + a2 * b3 + a3 * b2 + a4 * b1 - (h5 << BITS) + h4;
        long h6 = high(a2, b4) + high(a3, b3) + high(a4, b2);
        c6 += a2 * b4 + a3 * b3 + a4 * b2 - (h6 << BITS) + h5;
        long h7 = high(a3, b4) + high(a4, b3);
        c7 += a3 * b4 + a4 * b3 - (h7 << BITS) + h6;
        long h8 = high(a4, b4);
        c8 += a4 * b4 - (h8 << BITS) + h7;
        c9 += h8;
    }

    /** Adds a, which the reduction will divide by R. */
    void add(long[] a, int at) {
        c0 += a[at];
        c1 += a[at + 1];
        c2 += a[at + 2];
        c3 += a[at + 3];
        c4 += a[at + 4];
    }

    /** Adds a · R, so that a is added to the reduction's result. */
    void addToResult(long[] a, int at) {
        c5 += a[at];
        c6 += a[at + 1];
        c7 += a[at + 2];
        c8 += a[at + 3];
        c9 += a[at + 4];
    }

    /** Stores a number congruent to sum / R, at most p above that quotient, and starts a new sum. */
    void reduceInto(long[] target, int at) {
        long t0 = c0;
        long t1 = c1;
        long t2 = c2;
        long t3 = c3;
        long t4 = c4;
        for (int round = 0; round < Limbs.COUNT; round++) {
            long m = t0 * P_INVERSE & MASK;
            long h0 = high(P0, m);
            long h1 = high(P1, m);
            long h2 = high(P2, m);
            long h3 = high(P3, m);
            long h4 = high(P4, m);
            // The multiple of p clears the lowest limb, so its carry is t0 / 2^52 rounded up.
            t0 = t1 + ((t0 + MASK) >>> BITS) + h0 + P1 * m - (h1 << BITS);
            t1 = t2 + h1 + P2 * m - (h2 << BITS);
            t2 = t3 + h2 + P3 * m - (h3 << BITS);
            t3 = t4 + h3 + P4 * m - (h4 << BITS);
            t4 = h4;
        }
        Limbs.store(target, at, t0 + c5, t1 + c6, t2 + c7, t3 + c8, t4 + c9);
        c0 = c1 = c2 = c3 = c4 = c5 = c6 = c7 = c8 = c9 = 0;
    }

    /** a · b / 2^52, rounded down, for b below 2^52. */
    private static long high(long a, long b) {
        return Math.unsignedMultiplyHigh(a, b << (Long.SIZE - BITS));
    }
}
