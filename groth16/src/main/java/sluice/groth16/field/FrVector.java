package sluice.groth16.field;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import sluice.groth16.blst.Blst;
import sluice.groth16.blst.NativeFunction;
import sluice.groth16.blst.NativeMemory;

/**
 * Field elements off the heap, changed in place by blst's assembly: the form for loops of billions of steps, in which
 * an {@link Fr} for each result would cost more than the arithmetic. Threads may work on different elements at once.
 * Indexes are checked, but the arena is not: it must stay open while any thread works here.
 */
public final class FrVector {
    private static final NativeFunction ADD = Blst.brief("fr_add", 3);
    private static final NativeFunction SUBTRACT = Blst.brief("fr_sub", 3);
    private static final NativeFunction MULTIPLY = Blst.brief("fr_mul", 3);
    private static final NativeFunction FROM_MONTGOMERY = Blst.brief("fr_from", 2);
    private static final NativeFunction COOLEY_TUKEY = Blst.brief("fr_ct_bfly", 3);
    private static final NativeFunction GENTLEMAN_SANDE = Blst.brief("fr_gs_bfly", 3);

    private final MemorySegment bytes;
    private final long base;
    private final long length;

    /** All zero at first. */
    public FrVector(Arena arena, long length) {
        this.bytes = NativeMemory.allocate(arena, length * Fr.BYTES);
        this.base = bytes.address();
        this.length = length;
    }

    public static FrVector of(Arena arena, List<Fr> values) {
        FrVector vector = new FrVector(arena, values.size());
        for (int i = 0; i < values.size(); i++) {
            vector.set(i, values.get(i));
        }
        return vector;
    }

    /** The memory of the first so many elements. */
    public MemorySegment bytes(long count) {
        return bytes.asSlice(0, count * Fr.BYTES);
    }

    public Fr get(long i) {
        return Fr.readMontgomery(bytes, i * Fr.BYTES);
    }

    public void set(long i, Fr value) {
        value.writeMontgomery(bytes, i * Fr.BYTES);
    }

    /** this[i] += x[j] */
    public void add(long i, FrVector x, long j) {
        ADD.call(address(i), address(i), x.address(j));
    }

    /** this[i] -= x[j] */
    public void subtract(long i, FrVector x, long j) {
        SUBTRACT.call(address(i), address(i), x.address(j));
    }

    /** this[i] *= x[j] */
    public void multiply(long i, FrVector x, long j) {
        setProduct(i, this, i, x, j);
    }

    /** this[i] = x[j] * y[k] */
    public void setProduct(long i, FrVector x, long j, FrVector y, long k) {
        MULTIPLY.call(address(i), x.address(j), y.address(k));
    }

    /** Makes the {@link #bytes} of element i the canonical ones of x[j]. That element is then no use in arithmetic. */
    public void setCanonical(long i, FrVector x, long j) {
        FROM_MONTGOMERY.call(address(i), x.address(j));
    }

    /** Fills a range with first, first·ratio, first·ratio² and so on. */
    public void setPowers(long from, long to, Fr first, Fr ratio) {
        try (Arena arena = Arena.ofConfined()) {
            FrVector step = of(arena, List.of(ratio));
            set(from, first);
            for (long i = from + 1; i < to; i++) {
                setProduct(i, this, i - 1, step, 0);
            }
        }
    }

    /** Multiplies a range by first, first·ratio, first·ratio² and so on. */
    public void multiplyByPowers(long from, long to, Fr first, Fr ratio) {
        try (Arena arena = Arena.ofConfined()) {
            FrVector power = of(arena, List.of(first, ratio));
            for (long i = from; i < to; i++) {
                multiply(i, power, 0);
                power.multiply(0, power, 1);
            }
        }
    }

    /** Replaces each x of a range, none of them zero, by numerator / x. Montgomery's trick needs only one inversion. */
    public void divideInto(Fr numerator, long from, long to) {
        try (Arena arena = Arena.ofConfined()) {
            long count = to - from;
            FrVector products = new FrVector(arena, count + 1);
            products.set(0, Fr.ONE);
            for (long i = 0; i < count; i++) {
                products.setProduct(i + 1, products, i, this, from + i);
            }
            // Going down, products[i + 1] is the numerator over the product of the elements up to i.
            products.set(count, numerator.multiply(products.get(count).inverse()));
            FrVector below = new FrVector(arena, 1);
            for (long i = count - 1; i >= 0; i--) {
                below.set(0, products.get(i));
                products.setProduct(i, products, i + 1, this, from + i);
                setProduct(from + i, products, i + 1, below, 0);
            }
        }
    }

    /** With x = this[i], y = this[j] and w = twiddles[k]: (x, y) = (x + w·y, x - w·y). */
    void butterfly(long i, long j, FrVector twiddles, long k) {
        COOLEY_TUKEY.call(address(i), address(j), twiddles.address(k));
    }

    /** Likewise (x, y) = (x + y, w·(x - y)), which undoes the butterfly of 1/w but for a factor of two. */
    void inverseButterfly(long i, long j, FrVector twiddles, long k) {
        GENTLEMAN_SANDE.call(address(i), address(j), twiddles.address(k));
    }

    private long address(long i) {
        return base + Objects.checkIndex(i, length) * Fr.BYTES;
    }
}
