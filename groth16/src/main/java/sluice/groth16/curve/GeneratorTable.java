package sluice.groth16.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import sluice.groth16.Loops;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.field.Fr;

/**
 * Multiplies a curve's generator by many scalars. Each scalar is cut into signed digits of one or two bytes, and the
 * table holds every digit's multiple at every position, so a product is 32 or 16 additions and no doubling. The
 * additions are affine, with one inversion shared by a whole batch: six multiplications each.
 *
 * <p>The affine formula fails for two points with the same x, which cannot arise. The lower digits add up to less than
 * the next one's weight, so the sum or difference of the two multiples is not zero as an integer. Nor is it the group's
 * order r: the sum is below r, and for the difference the lower digits would have to come to minus r's, which are 0.65
 * (two bytes) or 0.93 (one byte) of the top weight, where signed digits reach only a half.
 */
public final class GeneratorTable {
    private static final int BATCH = 512;

    private final Curve curve;
    private final Coordinates field;
    private final int pointBytes;
    private final int coordinateBytes;
    private final int digitBytes;
    private final int largestDigit;
    private final MemorySegment table;

    /**
     * @param digitBytes 1 for a table of 4,096 points, or 2 for one of 524,288
     * @param arena must stay open while the table is used
     */
    public GeneratorTable(Curve curve, int digitBytes, Arena arena, Loops loops) {
        this.curve = curve;
        this.field = new Coordinates(curve);
        this.pointBytes = curve.pointBytes();
        this.coordinateBytes = pointBytes / 2;
        this.digitBytes = digitBytes;
        this.largestDigit = 1 << (Byte.SIZE * digitBytes - 1);
        int positions = Fr.BYTES / digitBytes;
        this.table = NativeMemory.allocate(arena, (long) positions * largestDigit * pointBytes);
        loops.forEach(positions, this::fill);
    }

    /** Writes the encoded product of each canonical scalar. */
    public void multiply(MemorySegment scalars, MemorySegment points, Loops loops) {
        loops.forRanges(scalars.byteSize() / Fr.BYTES, BATCH, (from, to) -> {
            try (Arena arena = Arena.ofConfined()) {
                Batch batch = new Batch(scalars.asSlice(from * Fr.BYTES, (to - from) * Fr.BYTES), arena);
                for (int position = 0; position < Fr.BYTES / digitBytes; position++) {
                    batch.addDigits(position);
                }
                batch.encodeTo(points.asSlice(from * pointBytes));
            }
        });
    }

    private void fill(int position) {
        CurveFunctions blst = curve.functions();
        try (Arena arena = Arena.ofConfined()) {
            long unit = Point.generator(curve)
                    .doubled(position * digitBytes * Byte.SIZE)
                    .copyTo(arena);
            long size = curve.jacobianBytes();
            long multiples = NativeMemory.allocate(arena, largestDigit * size).address();
            blst.fromAffine().call(multiples, unit);
            for (int i = 1; i < largestDigit; i++) {
                blst.addAffine().call(multiples + i * size, multiples + (i - 1) * size, unit);
            }
            long contiguous = arena.allocateFrom(JAVA_LONG, multiples, 0).address();
            blst.allToAffine().call(table.address() + offsetOf(position, 1), contiguous, largestDigit);
        }
    }

    private long offsetOf(int position, int magnitude) {
        return ((long) position * largestDigit + magnitude - 1) * pointBytes;
    }

    /** The running sums of some scalars. */
    private final class Batch {
        private final byte[] scalars;
        private final int count;
        private final int[] digits;
        private final boolean[] started;
        /** The sums that take part in the present round of additions. */
        private final int[] adding;

        private final MemorySegment sums;
        private final MemorySegment addends;
        private final long runs;
        private final long products;
        private final long inverse;
        private final long slope;

        Batch(MemorySegment scalars, Arena arena) {
            this.scalars = scalars.toArray(JAVA_BYTE);
            this.count = this.scalars.length / Fr.BYTES;
            this.digits = new int[count];
            this.started = new boolean[count];
            this.adding = new int[count];
            this.sums = arena.allocate((long) count * pointBytes, Long.BYTES);
            this.addends = arena.allocate((long) count * pointBytes, Long.BYTES);
            this.runs =
                    arena.allocate((long) count * coordinateBytes, Long.BYTES).address();
            this.products =
                    arena.allocate((long) count * coordinateBytes, Long.BYTES).address();
            this.inverse = arena.allocate(coordinateBytes, Long.BYTES).address();
            this.slope = arena.allocate(coordinateBytes, Long.BYTES).address();
        }

        void addDigits(int position) {
            fetch(position);
            int additions = 0;
            for (int i = 0; i < count; i++) {
                if (digits[i] == 0) {
                    continue;
                }
                long y = addend(i) + coordinateBytes;
                field.copy(y, y, digits[i] < 0);
                if (started[i]) {
                    adding[additions++] = i;
                } else {
                    MemorySegment.copy(addends, (long) i * pointBytes, sums, (long) i * pointBytes, pointBytes);
                    started[i] = true;
                }
            }
            if (additions > 0) {
                addAll(additions);
            }
        }

        void encodeTo(MemorySegment points) {
            for (int i = 0; i < count; i++) {
                curve.functions().serialize().call(addend(i), sum(i));
            }
            points.copyFrom(addends);
        }

        /** A loop of its own, so that its cache misses overlap. */
        private void fetch(int position) {
            for (int i = 0; i < count; i++) {
                digits[i] = digit(i * Fr.BYTES, position * digitBytes);
                if (digits[i] != 0) {
                    long entry = offsetOf(position, Math.abs(digits[i]));
                    MemorySegment.copy(table, entry, addends, (long) i * pointBytes, pointBytes);
                }
            }
        }

        /** Booth's recoding: the bytes read as signed, plus the sign bit of the digit below. */
        private int digit(int scalar, int offset) {
            int at = scalar + offset;
            int signed = digitBytes == 1 ? scalars[at] : scalars[at + 1] << Byte.SIZE | (scalars[at] & 0xff);
            return offset > 0 && scalars[at - 1] < 0 ? signed + 1 : signed;
        }

        /** Montgomery's trick: multiplies all the differences of x together, inverts once, and peels them off again. */
        private void addAll(int additions) {
            for (int k = 0; k < additions; k++) {
                field.subtract(run(k), addend(adding[k]), sum(adding[k]));
                if (k == 0) {
                    field.copy(product(0), run(0), false);
                } else {
                    field.multiply(product(k), product(k - 1), run(k));
                }
            }
            field.invert(inverse, product(additions - 1));
            for (int k = additions - 1; k > 0; k--) {
                field.multiply(product(k), inverse, product(k - 1));
                field.multiply(inverse, inverse, run(k));
                add(sum(adding[k]), addend(adding[k]), product(k));
            }
            add(sum(adding[0]), addend(adding[0]), inverse);
        }

        /** p += q, given 1 / (q.x - p.x), which it overwrites. */
        private void add(long p, long q, long inverseRun) {
            long py = p + coordinateBytes;
            long qy = q + coordinateBytes;
            long scratch = inverseRun;
            field.subtract(slope, qy, py);
            field.multiply(slope, slope, inverseRun);
            field.multiply(scratch, slope, slope);
            field.subtract(scratch, scratch, q);
            field.subtract(p, scratch, p);
            field.subtract(scratch, q, p);
            field.multiply(scratch, scratch, slope);
            field.subtract(py, scratch, qy);
        }

        private long sum(int i) {
            return sums.address() + (long) i * pointBytes;
        }

        private long addend(int i) {
            return addends.address() + (long) i * pointBytes;
        }

        private long run(int k) {
            return runs + (long) k * coordinateBytes;
        }

        private long product(int k) {
            return products + (long) k * coordinateBytes;
        }
    }
}
