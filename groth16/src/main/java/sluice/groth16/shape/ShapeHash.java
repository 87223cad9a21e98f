package sluice.groth16.shape;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.DoubleConsumer;
import sluice.groth16.field.Fr;

/**
 * The hash of bellpepper's {@code TestConstraintSystem}, which is equal for two circuits only if every term of every row
 * is. It is BLAKE2s over the counts of inputs, aux variables and recorded rows, and then A, B and C of each row: a count
 * of terms, and each term as 'I' or 'A', the index and the coefficient. All is big-endian, and inputs sort first.
 */
public final class ShapeHash {
    private static final int TERM_BYTES = 1 + Long.BYTES + Fr.BYTES;
    private static final int ROWS_PER_REPORT = 1 << 18;

    private final Blake2s hash = new Blake2s();
    private final long[][] coefficients;
    /** One side of a row, each term as its variable's sort key above its coefficient's index. */
    private long[] terms = new long[0];

    private ShapeHash(Shape shape) {
        coefficients = shape.coefficients().stream().map(Fr::toWords).toArray(long[][]::new);
    }

    /** 64 hexadecimal digits. */
    public static String of(Shape shape) {
        return of(shape, _ -> {});
    }

    /** The same, telling {@code progress} the fraction done now and then. */
    public static String of(Shape shape, DoubleConsumer progress) {
        return new ShapeHash(shape).digest(shape, progress);
    }

    private String digest(Shape shape, DoubleConsumer progress) {
        hash.room(3 * Long.BYTES).putLong(shape.inputs()).putLong(shape.aux()).putLong(shape.constraints());
        for (Placement placement : shape.placements()) {
            Template template = placement.template();
            for (int row = 0; row < template.rows(); row++) {
                if ((placement.firstRow() + row) % ROWS_PER_REPORT == 0) {
                    progress.accept((double) (placement.firstRow() + row) / shape.constraints());
                }
                add(placement, template.a(), row);
                add(placement, template.b(), row);
                add(placement, template.c(), row);
            }
        }
        progress.accept(1);
        return HexFormat.of().formatHex(hash.digest());
    }

    private void add(Placement placement, Matrix matrix, int row) {
        int count = sortTerms(placement, matrix, row);
        hash.room(Long.BYTES).putLong(count);
        for (int i = 0; i < count; i++) {
            int key = (int) (terms[i] >> Integer.SIZE);
            long[] words = coefficients[(int) terms[i]];
            hash.room(TERM_BYTES)
                    .put((byte) (key < 0 ? 'I' : 'A'))
                    .putLong(key & Integer.MAX_VALUE)
                    .putLong(words[3])
                    .putLong(words[2])
                    .putLong(words[1])
                    .putLong(words[0]);
        }
    }

    /** Sorts for each placement anew, since each may bind the imports in another order. */
    private int sortTerms(Placement placement, Matrix matrix, int row) {
        int start = matrix.rowStarts()[row];
        int count = matrix.rowStarts()[row + 1] - start;
        if (count > terms.length) {
            terms = new long[count];
        }
        boolean sorted = true;
        for (int i = 0; i < count; i++) {
            int variable = placement.variable(matrix.variables()[start + i]);
            int key = variable < 0 ? ~variable | Integer.MIN_VALUE : variable;
            terms[i] = (long) key << Integer.SIZE | matrix.coefficients()[start + i];
            sorted &= i == 0 || terms[i - 1] < terms[i];
        }
        if (!sorted) {
            Arrays.sort(terms, 0, count);
        }
        return count;
    }
}
