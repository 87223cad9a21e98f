package sluice.filecoin.hash;

import static sluice.filecoin.hash.Limbs.BITS;
import static sluice.filecoin.hash.Limbs.COUNT;
import static sluice.filecoin.hash.Limbs.P0;
import static sluice.filecoin.hash.Limbs.P1;
import static sluice.filecoin.hash.Limbs.P2;
import static sluice.filecoin.hash.Limbs.P3;
import static sluice.filecoin.hash.Limbs.P4;
import static sluice.filecoin.hash.Limbs.SIZE;
import static sluice.filecoin.hash.Limbs.asDouble;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import sluice.groth16.field.Fr;

/**
 * A sum of multiples of canonical {@link Limbs}, modulo p.
 *
 * <p>Java has no carry flag, and the upper word of a product costs twice its lower one. So each of the sum's five
 * columns, of up to 110 bits, is kept twice: wrapped to 64 bits in a long, and rounded to 53 in a double. The double is
 * off by less than 2^63, so the two give the column exactly, and the processor works on both at once.
 *
 * <p>There is no Montgomery form, since a witness wants every value canonical. A constant comes as a {@linkplain #table
 * table} of its multiples, already reduced, so a product with it is below 4.04·2^52·p.
 *
 * <p>There is room for 15 products. They stay below 2^58·p, which the reduction takes. And each of their 75 additions
 * to a double rounds by at most 2^56, and each term by 2^50.
 */
final class Accumulator {
    /** The longs of one constant's table. */
    static final int TABLE = COUNT * SIZE;

    private static final Fr LIMB = Fr.of(1L << BITS);
    private static final long[] UPPER_HALF = table(List.of(LIMB.pow(COUNT)));
    /** 2^318 / p, which fills an unsigned long. */
    private static final long RECIPROCAL =
            BigInteger.ONE.shiftLeft(318).divide(Fr.MODULUS).longValue();

    private final long[] upperHalf = new long[SIZE];
    // The wrapped columns, and the rounded ones.
    private long w0;
    private long w1;
    private long w2;
    private long w3;
    private long w4;
    private double r0;
    private double r1;
    private double r2;
    private double r3;
    private double r4;

    /** For each constant in turn, its product with the weight of each limb. */
    static long[] table(List<Fr> constants) {
        return Limbs.of(constants.stream()
                .flatMap(constant -> Stream.iterate(constant, LIMB::multiply).limit(COUNT))
                .toList());
    }

    /** An addend is too small for the doubles to need it. */
    void add(long[] a, int at) {
        w0 += a[at];
        w1 += a[at + 1];
        w2 += a[at + 2];
        w3 += a[at + 3];
        w4 += a[at + 4];
    }

    /** Adds k · a, where k is below 2^52. */
    void addMultiple(long k, long[] a, int at) {
        double x = (double) k;
        w0 += k * a[at];
        r0 += x * asDouble(a, at);
        w1 += k * a[at + 1];
        r1 += x * asDouble(a, at + 1);
        w2 += k * a[at + 2];
        r2 += x * asDouble(a, at + 2);
        w3 += k * a[at + 3];
        r3 += x * asDouble(a, at + 3);
        w4 += k * a[at + 4];
        r4 += x * asDouble(a, at + 4);
    }

    /**
     * Adds a times the constant whose table starts at t: each limb times its row, which is ten longs. It is written out
     * so that the compiler finds it too long to inline: in its callers' loops it would run out of registers.
     */
    void addScaled(long[] a, int at, long[] table, int t) {
        long a0 = a[at];
        long a1 = a[at + 1];
        long a2 = a[at + 2];
        long a3 = a[at + 3];
        long a4 = a[at + 4];
        double x0 = asDouble(a, at);
        double x1 = asDouble(a, at + 1);
        double x2 = asDouble(a, at + 2);
        double x3 = asDouble(a, at + 3);
        double x4 = asDouble(a, at + 4);
        w0 += a0 * table[t] + a1 * table[t + 10] + a2 * table[t + 20] + a3 * table[t + 30] + a4 * table[t + 40];
        r0 += x0 * asDouble(table, t)
                + x1 * asDouble(table, t + 10)
                + x2 * asDouble(table, t + 20)
                + x3 * asDouble(table, t + 30)
                + x4 * asDouble(table, t + 40);
        w1 += a0 * table[t + 1] + a1 * table[t + 11] + a2 * table[t + 21] + a3 * table[t + 31] + a4 * table[t + 41];
        r1 += x0 * asDouble(table, t + 1)
                + x1 * asDouble(table, t + 11)
                + x2 * asDouble(table, t + 21)
                + x3 * asDouble(table, t + 31)
                + x4 * asDouble(table, t + 41);
        w2 += a0 * table[t + 2] + a1 * table[t + 12] + a2 * table[t + 22] + a3 * table[t + 32] + a4 * table[t + 42];
        r2 += x0 * asDouble(table, t + 2)
                + x1 * asDouble(table, t + 12)
                + x2 * asDouble(table, t + 22)
                + x3 * asDouble(table, t + 32)
                + x4 * asDouble(table, t + 42);
        w3 += a0 * table[t + 3] + a1 * table[t + 13] + a2 * table[t + 23] + a3 * table[t + 33] + a4 * table[t + 43];
        r3 += x0 * asDouble(table, t + 3)
                + x1 * asDouble(table, t + 13)
                + x2 * asDouble(table, t + 23)
                + x3 * asDouble(table, t + 33)
                + x4 * asDouble(table, t + 43);
        w4 += a0 * table[t + 4] + a1 * table[t + 14] + a2 * table[t + 24] + a3 * table[t + 34] + a4 * table[t + 44];
        r4 += x0 * asDouble(table, t + 4)
                + x1 * asDouble(table, t + 14)
                + x2 * asDouble(table, t + 24)
                + x3 * asDouble(table, t + 34)
                + x4 * asDouble(table, t + 44);
    }

    /** Adds a · b: its lower half as it is, and its upper half times the constant 2^260. It counts as two products. */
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
        double x0 = asDouble(a, at);
        double x1 = asDouble(a, at + 1);
        double x2 = asDouble(a, at + 2);
        double x3 = asDouble(a, at + 3);
        double x4 = asDouble(a, at + 4);
        double y0 = asDouble(b, bAt);
        double y1 = asDouble(b, bAt + 1);
        double y2 = asDouble(b, bAt + 2);
        double y3 = asDouble(b, bAt + 3);
        double y4 = asDouble(b, bAt + 4);
        w0 += a0 * b0;
        r0 += x0 * y0;
        w1 += a0 * b1 + a1 * b0;
        r1 += x0 * y1 + x1 * y0;
        w2 += a0 * b2 + a1 * b1 + a2 * b0;
        r2 += x0 * y2 + x1 * y1 + x2 * y0;
        w3 += a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0;
        r3 += x0 * y3 + x1 * y2 + x2 * y1 + x3 * y0;
        // A double might round this up, and leave the lower half negative.
        long h4 = high(a0, b4) + high(a1, b3) + high(a2, b2) + high(a3, b1) + high(a4, b0);
        w4 += a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0 - (h4 << BITS);
        long h5 = upper(x1 * y4 + x2 * y3 + x3 * y2 + x4 * y1);
        long u5 = a1 * b4 + a2 * b3 + a3 * b2 + a4 * b1 - (h5 << BITS) + h4;
        long h6 = upper(x2 * y4 + x3 * y3 + x4 * y2);
        long u6 = a2 * b4 + a3 * b3 + a4 * b2 - (h6 << BITS) + h5;
        long h7 = upper(x3 * y4 + x4 * y3);
        long u7 = a3 * b4 + a4 * b3 - (h7 << BITS) + h6;
        long h8 = upper(x4 * y4);
        long u8 = a4 * b4 - (h8 << BITS) + h7;
        Limbs.store(upperHalf, 0, u5, u6, u7, u8, h8);
        addScaled(upperHalf, 0, UPPER_HALF, 0);
    }

    /**
     * Stores the sum's canonical value, and starts a new sum. The quotient by p comes from the bits from 2^250 up, less
     * one for what the lower columns may borrow. It is never too large, and seldom one too small.
     */
    void reduceInto(long[] target, int at) {
        long h0 = upper(r0);
        long h1 = upper(r1);
        long h2 = upper(r2);
        long h3 = upper(r3);
        long h4 = upper(r4);
        long top = (h4 << 10) + ((w4 - (h4 << BITS) + h3) >> 42);
        long q = Math.unsignedMultiplyHigh(Math.max(top - 1, 0), RECIPROCAL) >>> 4;
        h0 -= high(q, P0);
        h1 -= high(q, P1);
        h2 -= high(q, P2);
        h3 -= high(q, P3);
        Limbs.store(
                target,
                at,
                w0 - q * P0 - (h0 << BITS),
                w1 - q * P1 - (h1 << BITS) + h0,
                w2 - q * P2 - (h2 << BITS) + h1,
                w3 - q * P3 - (h3 << BITS) + h2,
                w4 - q * P4 + h3);
        Limbs.makeCanonical(target, at);
        w0 = w1 = w2 = w3 = w4 = 0;
        r0 = r1 = r2 = r3 = r4 = 0;
    }

    /** Roughly column / 2^52. What that leaves of the column fits a signed long, so the wrapped sum tells it. */
    private static long upper(double column) {
        return (long) (column * 0x1p-52);
    }

    /** a · b / 2^52, rounded down, for b below 2^52. */
    private static long high(long a, long b) {
        return Math.unsignedMultiplyHigh(a, b << (Long.SIZE - BITS));
    }
}
