package sluice.filecoin.hash;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import sluice.groth16.field.Fr;

/**
 * Field elements as ten consecutive longs of an array: five limbs of 52 bits, least significant first, and then the
 * same five as the bits of doubles, since an {@link Accumulator} multiplies both.
 */
final class Limbs {
    static final int COUNT = 5;
    /** The longs of an element. */
    static final int SIZE = 2 * COUNT;

    static final int BITS = 52;
    static final long MASK = (1L << BITS) - 1;
    /** The 64-bit words of a canonical value. */
    static final int WORDS = Fr.BYTES / Long.BYTES;

    static final long P0 = 0xfffff00000001L;
    static final long P1 = 0x2fffe5bfefffL;
    static final long P2 = 0x9a1d80553bda4L;
    static final long P3 = 0x7d483339d8080L;
    static final long P4 = 0x73eda753299dL;

    private Limbs() {}

    /** The canonical values, end to end. */
    static long[] of(List<Fr> values) {
        long[] limbs = new long[values.size() * SIZE];
        int at = 0;
        for (Fr value : values) {
            long[] words = value.toWords();
            store(
                    limbs,
                    at,
                    words[0] & MASK,
                    (words[0] >>> 52 | words[1] << 12) & MASK,
                    (words[1] >>> 40 | words[2] << 24) & MASK,
                    (words[2] >>> 28 | words[3] << 36) & MASK,
                    words[3] >>> 16);
            at += SIZE;
        }
        return limbs;
    }

    /** Stores a number that is not negative, given as limbs that may be too large or negative. */
    static void store(long[] target, int at, long l0, long l1, long l2, long l3, long l4) {
        long t1 = l1 + (l0 >> BITS);
        long t2 = l2 + (t1 >> BITS);
        long t3 = l3 + (t2 >> BITS);
        set(target, at, l0 & MASK);
        set(target, at + 1, t1 & MASK);
        set(target, at + 2, t2 & MASK);
        set(target, at + 3, t3 & MASK);
        set(target, at + 4, l4 + (t3 >> BITS));
    }

    /** The copy of the limb at an index. */
    static double asDouble(long[] a, int index) {
        return Double.longBitsToDouble(a[index + COUNT]);
    }

    /** Brings a value below p by repeated subtraction, so it should be small already. */
    static void makeCanonical(long[] a, int at) {
        while (a[at + 4] >= P4 && !isBelowModulus(a, at)) {
            store(a, at, a[at] - P0, a[at + 1] - P1, a[at + 2] - P2, a[at + 3] - P3, a[at + 4] - P4);
        }
    }

    /** Writes a canonical value as four words. */
    static void toWords(long[] a, int at, long[] words, int wordsAt) {
        words[wordsAt] = a[at] | a[at + 1] << 52;
        words[wordsAt + 1] = a[at + 1] >>> 12 | a[at + 2] << 40;
        words[wordsAt + 2] = a[at + 2] >>> 24 | a[at + 3] << 28;
        words[wordsAt + 3] = a[at + 3] >>> 36 | a[at + 4] << 16;
    }

    /** Reads what {@link #toWords} wrote. */
    static Fr fromWords(long[] words, int at) {
        ByteBuffer bytes = ByteBuffer.allocate(Fr.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(words, at, WORDS);
        return Fr.read(MemorySegment.ofBuffer(bytes), 0);
    }

    private static void set(long[] target, int index, long limb) {
        target[index] = limb;
        target[index + COUNT] = Double.doubleToRawLongBits((double) limb);
    }

    private static boolean isBelowModulus(long[] a, int at) {
        long borrow = (a[at] - P0) >> BITS;
        borrow = (a[at + 1] - P1 + borrow) >> BITS;
        borrow = (a[at + 2] - P2 + borrow) >> BITS;
        borrow = (a[at + 3] - P3 + borrow) >> BITS;
        return a[at + 4] - P4 + borrow < 0;
    }
}
