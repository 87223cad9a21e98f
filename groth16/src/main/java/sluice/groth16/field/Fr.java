package sluice.groth16.field;

import static java.lang.Math.unsignedMultiplyHigh;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable element of the scalar field of BLS12-381.
 *
 * <p>It is held fully reduced, in Montgomery form with R = 2^256, as blst and the kernels hold theirs. The outside form
 * is Filecoin's: 32 little-endian bytes of the canonical value. Nothing here runs in constant time.
 */
public final class Fr {
    public static final int BYTES = 32;
    public static final int BITS = 255;
    public static final BigInteger MODULUS =
            new BigInteger("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001", 16);

    private static final ValueLayout.OfLong LIMB = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final long P0 = 0xffffffff00000001L;
    private static final long P1 = 0x53bda402fffe5bfeL;
    private static final long P2 = 0x3339d80809a1d805L;
    private static final long P3 = 0x73eda753299d7d48L;
    /** -1/p modulo 2^64. */
    private static final long P_INVERSE = 0xfffffffeffffffffL;

    private static final Fr R_SQUARED = limbsOf(BigInteger.ONE.shiftLeft(512).mod(MODULUS));
    private static final Fr R_INVERSE = new Fr(1, 0, 0, 0);

    public static final Fr ZERO = new Fr(0, 0, 0, 0);
    public static final Fr ONE = of(1);

    private final long l0;
    private final long l1;
    private final long l2;
    private final long l3;

    private Fr(long l0, long l1, long l2, long l3) {
        this.l0 = l0;
        this.l1 = l1;
        this.l2 = l2;
        this.l3 = l3;
    }

    /** The signed value, modulo the field's order. */
    public static Fr of(long value) {
        Fr magnitude = new Fr(Math.abs(value), 0, 0, 0).multiply(R_SQUARED);
        return value < 0 ? magnitude.negate() : magnitude;
    }

    /** The value modulo the field's order. */
    public static Fr of(BigInteger value) {
        return limbsOf(value.mod(MODULUS)).multiply(R_SQUARED);
    }

    /** A uniform element. */
    public static Fr random(RandomGenerator random) {
        byte[] wide = new byte[2 * BYTES];
        random.nextBytes(wide);
        return of(new BigInteger(1, wide));
    }

    /** Whether the 32 little-endian bytes at the offset are below the modulus. */
    public static boolean isCanonical(MemorySegment source, long offset) {
        return readMontgomery(source, offset).isReduced();
    }

    /** Reads 32 little-endian bytes, which must be {@linkplain #isCanonical canonical}. */
    public static Fr read(MemorySegment source, long offset) {
        Fr raw = readMontgomery(source, offset);
        if (!raw.isReduced()) {
            throw new IllegalArgumentException("not a canonical field element");
        }
        return raw.multiply(R_SQUARED);
    }

    /** As {@link #read}, from the start of an array. */
    public static Fr fromBytes(byte[] bytes) {
        return read(MemorySegment.ofArray(bytes), 0);
    }

    /** Reads what {@link #writeMontgomery} wrote, with no conversion and no check. */
    public static Fr readMontgomery(MemorySegment source, long offset) {
        return new Fr(
                source.get(LIMB, offset),
                source.get(LIMB, offset + 8),
                source.get(LIMB, offset + 16),
                source.get(LIMB, offset + 24));
    }

    /** Writes the canonical value as 32 little-endian bytes. */
    public void write(MemorySegment target, long offset) {
        multiply(R_INVERSE).writeMontgomery(target, offset);
    }

    /** Writes the inner form, for vectors that stay inside a computation. */
    public void writeMontgomery(MemorySegment target, long offset) {
        target.set(LIMB, offset, l0);
        target.set(LIMB, offset + 8, l1);
        target.set(LIMB, offset + 16, l2);
        target.set(LIMB, offset + 24, l3);
    }

    /** The canonical value as 32 little-endian bytes. */
    public byte[] toBytes() {
        byte[] bytes = new byte[BYTES];
        write(MemorySegment.ofArray(bytes), 0);
        return bytes;
    }

    /** The canonical value as four words, least significant first. */
    public long[] toWords() {
        Fr plain = multiply(R_INVERSE);
        return new long[] {plain.l0, plain.l1, plain.l2, plain.l3};
    }

    public BigInteger toBigInteger() {
        byte[] little = toBytes();
        byte[] big = new byte[BYTES];
        for (int i = 0; i < BYTES; i++) {
            big[i] = little[BYTES - 1 - i];
        }
        return new BigInteger(1, big);
    }

    public boolean isZero() {
        return (l0 | l1 | l2 | l3) == 0;
    }

    public Fr add(Fr other) {
        long s0 = l0 + other.l0;
        long s1 = l1 + other.l1 + carry(l0, other.l0, s0);
        long s2 = l2 + other.l2 + carry(l1, other.l1, s1);
        long s3 = l3 + other.l3 + carry(l2, other.l2, s2);
        return difference(s0, s1, s2, s3, P0, P1, P2, P3);
    }

    public Fr subtract(Fr other) {
        return difference(l0, l1, l2, l3, other.l0, other.l1, other.l2, other.l3);
    }

    public Fr negate() {
        return ZERO.subtract(this);
    }

    public Fr square() {
        return multiply(this);
    }

    /**
     * Montgomery's product, with the reduction interleaved word by word. The modulus leaves its top bit free, so the
     * running sum stays below 2p and needs no fifth word between rounds.
     */
    public Fr multiply(Fr other) {
        long t0 = 0;
        long t1 = 0;
        long t2 = 0;
        long t3 = 0;
        long word = other.l0;
        long next = other.l1;
        long third = other.l2;
        long last = other.l3;
        for (int round = 0; round < 4; round++) {
            long u0 = t0 + l0 * word;
            long high = high(l0, word, t0, 0);
            long u1 = t1 + l1 * word + high;
            high = high(l1, word, t1, high);
            long u2 = t2 + l2 * word + high;
            high = high(l2, word, t2, high);
            long u3 = t3 + l3 * word + high;
            long u4 = high(l3, word, t3, high);

            long m = u0 * P_INVERSE;
            high = high(P0, m, u0, 0);
            t0 = u1 + P1 * m + high;
            high = high(P1, m, u1, high);
            t1 = u2 + P2 * m + high;
            high = high(P2, m, u2, high);
            t2 = u3 + P3 * m + high;
            t3 = u4 + high(P3, m, u3, high);

            word = next;
            next = third;
            third = last;
        }
        return difference(t0, t1, t2, t3, P0, P1, P2, P3);
    }

    /** This to the power of a non-negative exponent. */
    public Fr pow(long exponent) {
        Fr result = ONE;
        for (int bit = 63 - Long.numberOfLeadingZeros(exponent); bit >= 0; bit--) {
            result = result.square();
            if ((exponent >>> bit & 1) != 0) {
                result = result.multiply(this);
            }
        }
        return result;
    }

    /** The inverse, or an {@link ArithmeticException} for zero. */
    public Fr inverse() {
        return of(toBigInteger().modInverse(MODULUS));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Fr that && l0 == that.l0 && l1 == that.l1 && l2 == that.l2 && l3 == that.l3;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(l0 ^ l1 ^ l2 ^ l3);
    }

    @Override
    public String toString() {
        return "0x" + toBigInteger().toString(16);
    }

    private boolean isReduced() {
        long borrow = borrow(l0, P0, l0 - P0);
        borrow = borrow(l1, P1, l1 - P1 - borrow);
        borrow = borrow(l2, P2, l2 - P2 - borrow);
        return borrow(l3, P3, l3 - P3 - borrow) != 0;
    }

    private static Fr limbsOf(BigInteger value) {
        return new Fr(
                value.longValue(),
                value.shiftRight(64).longValue(),
                value.shiftRight(128).longValue(),
                value.shiftRight(192).longValue());
    }

    /** a - b, plus p if that is negative. It has no branch, since a random one would be mispredicted half the time. */
    private static Fr difference(long a0, long a1, long a2, long a3, long b0, long b1, long b2, long b3) {
        long d0 = a0 - b0;
        long d1 = a1 - b1 - borrow(a0, b0, d0);
        long d2 = a2 - b2 - borrow(a1, b1, d1);
        long d3 = a3 - b3 - borrow(a2, b2, d2);
        long negative = -borrow(a3, b3, d3);
        long s0 = d0 + (P0 & negative);
        long s1 = d1 + (P1 & negative) + carry(d0, P0 & negative, s0);
        long s2 = d2 + (P2 & negative) + carry(d1, P1 & negative, s1);
        long s3 = d3 + (P3 & negative) + carry(d2, P2 & negative, s2);
        return new Fr(s0, s1, s2, s3);
    }

    /** The high word of a·b + c + d, all unsigned. */
    private static long high(long a, long b, long c, long d) {
        long low = a * b;
        long sum = low + c;
        return unsignedMultiplyHigh(a, b) + carry(low, c, sum) + carry(sum, d, sum + d);
    }

    /** The carry out of sum = a + b (+ 1). */
    private static long carry(long a, long b, long sum) {
        return ((a & b) | ((a | b) & ~sum)) >>> 63;
    }

    /** The borrow out of difference = a - b (- 1). */
    private static long borrow(long a, long b, long difference) {
        return ((~a & b) | ((~a | b) & difference)) >>> 63;
    }
}
