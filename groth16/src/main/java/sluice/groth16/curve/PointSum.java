package sluice.groth16.curve;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import sluice.groth16.Loops;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.field.Fr;

/**
 * A running sum of multiples of some bases: a multi-scalar multiplication of any length, in bounded memory.
 *
 * <p>Terms are queued and added up in parallel when a queue fills. Bases that count once take one batched affine
 * addition each. The others take Pippenger's method, in which a task is one window of the scalars over at most 2^20
 * bases: under a second's work, so that a sliced loop can pause often.
 */
public final class PointSum implements AutoCloseable {
    private static final int MULTIPLES_PER_TASK = 1 << 20;
    private static final int SINGLES_PER_TASK = 1 << 14;
    private static final int WIDEST_WINDOW = 16;
    private static final int FEWEST_WINDOWS = windows(WIDEST_WINDOW);

    private final Arena arena = Arena.ofShared();
    private final Curve curve;
    private final MemorySegment bases;
    private final long baseCount;
    private final Loops loops;
    private final long capacity;
    private final MemorySegment singleBases;
    private final MemorySegment multipliedBases;
    private final MemorySegment scalars;
    private long singles;
    private long multiples;
    private Point total;

    /** The bases are {@linkplain Curve decoded} and off the heap, and must outlive this sum. */
    public PointSum(Curve curve, MemorySegment bases, Loops loops) {
        if (!bases.isNative() || !bases.scope().isAlive()) {
            throw new IllegalArgumentException("the bases must be in live memory off the heap");
        }
        this.curve = curve;
        this.bases = bases;
        this.baseCount = bases.byteSize() / curve.pointBytes();
        this.loops = loops;
        this.capacity = capacity(baseCount, loops.threads());
        MemorySegment queues = NativeMemory.allocate(arena, capacity * (2 * Long.BYTES + Fr.BYTES));
        this.singleBases = queues.asSlice(0, capacity * Long.BYTES);
        this.multipliedBases = queues.asSlice(capacity * Long.BYTES, capacity * Long.BYTES);
        this.scalars = queues.asSlice(2 * capacity * Long.BYTES);
        this.total = Point.infinity(curve);
    }

    /** The most memory that a sum over so many bases takes, for its queues and every thread's buckets. */
    public static long workingBytes(long baseCount, int threads) {
        long capacity = capacity(baseCount, threads);
        return capacity * (2 * Long.BYTES + Fr.BYTES) + threads * bucketBytes(Curve.G2, windowFor(capacity));
    }

    /** Adds one base. */
    public void add(long base) {
        singleBases.setAtIndex(JAVA_LONG, singles, addressOf(base));
        if (++singles == capacity) {
            addSingles();
        }
    }

    /** Adds a multiple of one base. The scalar is the 32 canonical little-endian bytes at the offset. */
    public void add(long base, MemorySegment source, long offset) {
        multipliedBases.setAtIndex(JAVA_LONG, multiples, addressOf(base));
        MemorySegment.copy(source, offset, scalars, multiples * Fr.BYTES, Fr.BYTES);
        if (++multiples == capacity) {
            addMultiples();
        }
    }

    /** The sum of all that was added. */
    public Point total() {
        addSingles();
        addMultiples();
        return total;
    }

    @Override
    public void close() {
        arena.close();
    }

    private long addressOf(long base) {
        return bases.address() + Objects.checkIndex(base, baseCount) * curve.pointBytes();
    }

    private void addSingles() {
        Point[] parts = new Point[(int) Math.ceilDiv(singles, SINGLES_PER_TASK)];
        loops.forRanges(singles, SINGLES_PER_TASK, (from, to) -> {
            long pointers = singleBases.address() + from * Long.BYTES;
            parts[(int) (from / SINGLES_PER_TASK)] =
                    Point.computed(curve, sum -> curve.functions().addAll().call(sum, pointers, to - from));
        });
        total = Arrays.stream(parts).reduce(total, Point::add);
        singles = 0;
    }

    private void addMultiples() {
        if (multiples == 1) {
            // blst reads one term ahead, so a lone term gets a partner whose scalar is zero.
            multipliedBases.setAtIndex(JAVA_LONG, 1, addressOf(0));
            scalars.asSlice(Fr.BYTES, Fr.BYTES).fill((byte) 0);
            multiples = 2;
        }
        if (multiples > 0) {
            total = total.add(pippenger(multiples));
            multiples = 0;
        }
    }

    private Point pippenger(long count) {
        int parts = (int) Math.ceilDiv(count, MULTIPLES_PER_TASK);
        int width = windowFor(count / parts);
        Point[] sums = new Point[windows(width) * parts];
        loops.forEach(sums.length, task -> {
            int part = task % parts;
            sums[task] = windowSum(count * part / parts, count * (part + 1) / parts, task / parts * width, width);
        });
        Point sum = Point.infinity(curve);
        for (int end = sums.length; end > 0; end -= parts) {
            sum = Arrays.stream(sums, end - parts, end).reduce(sum.doubled(width), Point::add);
        }
        return sum;
    }

    private Point windowSum(long from, long to, int firstBit, int width) {
        try (Arena scratch = Arena.ofConfined()) {
            long buckets =
                    NativeMemory.allocate(scratch, bucketBytes(curve, width)).address();
            long points = multipliedBases.address() + from * Long.BYTES;
            // To blst, a null after the first pointer means that the other items follow the first in memory.
            long digits = scratch.allocateFrom(JAVA_LONG, scalars.address() + from * Fr.BYTES, 0)
                    .address();
            return Point.computed(
                    curve,
                    sum -> curve.functions()
                            .pippengerWindow()
                            .call(sum, points, to - from, digits, Fr.BITS, buckets, firstBit, width));
        }
    }

    /** Enough terms to give every thread a task. */
    private static long capacity(long baseCount, int threads) {
        return Math.clamp(baseCount, 2, (long) MULTIPLES_PER_TASK * Math.ceilDiv(threads, FEWEST_WINDOWS));
    }

    /** About 16 terms to a bucket, so that adding up the buckets stays a small part. */
    private static int windowFor(long terms) {
        return Math.clamp(Long.SIZE - Long.numberOfLeadingZeros(terms) - 4, 4, WIDEST_WINDOW);
    }

    /** Digits are signed, so the top window must have room for a carry. */
    private static int windows(int width) {
        return Fr.BITS / width + 1;
    }

    /** One bucket, of four coordinates, for each magnitude of a digit. */
    private static long bucketBytes(Curve curve, int width) {
        return (2L * curve.pointBytes()) << (width - 1);
    }
}
