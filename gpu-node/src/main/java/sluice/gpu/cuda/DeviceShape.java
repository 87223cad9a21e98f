package sluice.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** A circuit's A and B matrices in the form that rows.cuh evaluates. C is not needed: a satisfied row has c = a·b. */
final class DeviceShape {
    // The kinds of variable, in the low two bits.
    private static final int BIT = 0;
    private static final int SCALAR = 1;
    private static final int INPUT = 2;
    private static final int IMPORT = 3;
    private static final int ONE = 3;

    // What a row leaves in the two vectors.
    private static final int VALUES = 0;
    private static final int PRODUCT = 1;
    private static final int CROSS_PRODUCT = 2;

    private static final int SHIFTED = 1 << 31;
    private static final int PLACEMENT_FIELDS = 5;

    /** A warp's threads read the variables of this many placements at most, which lie far apart in memory. */
    private static final int MOST_COPIES_AT_ONCE = 20;

    private final Gpu gpu;
    private final Shape shape;
    private final long coefficients;
    private final List<Group> groups = new ArrayList<>();

    /** The placements of one template. */
    private record Group(int rows, int copies, long starts, long terms, long placements, long imports) {}

    DeviceShape(Gpu gpu, Region tables, Shape shape, BitSet scalarAux) {
        this.gpu = gpu;
        this.shape = shape;
        this.coefficients = tables.table(2L * Fr.BYTES * shape.coefficients().size(), this::writeCoefficients);
        RankedBits scalars = new RankedBits(scalarAux, shape.aux());
        for (Template template : shape.templates()) {
            @SuppressWarnings("ReferenceEquality") // Copies of a template share the object.
            List<Placement> copies = shape.placements().stream()
                    .filter(placement -> placement.template() == template)
                    .toList();
            long terms = (long) template.a().terms() + template.b().terms();
            groups.add(new Group(
                    template.rows(),
                    copies.size(),
                    tables.table(ints(2L * template.rows() + 1), table -> writeStarts(table, template)),
                    tables.table(ints(2 * terms), table -> writeTerms(table, template)),
                    tables.table(
                            ints((long) PLACEMENT_FIELDS * copies.size()), table -> writePlacements(table, copies)),
                    tables.table(
                            ints((long) template.imports() * copies.size()),
                            table -> writeImports(table, copies, scalars))));
        }
    }

    /** Fills two vectors of the domain's size with the rows' A and B values. */
    void evaluate(long scalars, long bitmap, long a, long b, Runnable beforeEachSlice) {
        clearTail(a);
        clearTail(b);
        copyInputs(scalars, a);
        launch(scalars, bitmap, VALUES, a, b, beforeEachSlice);
    }

    /** Fills a vector with the rows' C values, each divided by Montgomery's R. */
    void evaluateProducts(long scalars, long bitmap, long c, Runnable beforeEachSlice) {
        clearTail(c);
        launch(scalars, bitmap, PRODUCT, 0, c, beforeEachSlice);
    }

    /** Replaces Da by (a·Db + b·Da) / R up to the last input row, with a less 1 where the row is shifted. */
    void evaluateCrossProducts(long scalars, long bitmap, long da, long db, Runnable beforeEachSlice) {
        launch(scalars, bitmap, CROSS_PRODUCT, da, db, beforeEachSlice);
        copyInputs(scalars, da);
        gpu.launch("multiply_vectors", shape.inputs(), inputRows(da), inputRows(db), shape.inputs());
    }

    private void launch(long scalars, long bitmap, int output, long a, long b, Runnable beforeEachSlice) {
        for (Group group : groups) {
            for (int first = 0; first < group.copies() && group.rows() > 0; first += MOST_COPIES_AT_ONCE) {
                beforeEachSlice.run();
                int copies = Math.min(MOST_COPIES_AT_ONCE, group.copies() - first);
                long placements = group.placements() + ints((long) PLACEMENT_FIELDS * first);
                gpu.launch(
                        "evaluate_rows",
                        (long) group.rows() * copies,
                        group.starts(),
                        group.terms(),
                        group.rows(),
                        coefficients,
                        placements,
                        copies,
                        group.imports(),
                        scalars,
                        bitmap,
                        output,
                        a,
                        b);
            }
        }
    }

    private void copyInputs(long scalars, long vector) {
        gpu.copy(inputRows(vector), scalars, (long) shape.inputs() * Fr.BYTES);
    }

    private long inputRows(long vector) {
        return vector + (long) shape.constraints() * Fr.BYTES;
    }

    private void clearTail(long vector) {
        long used = (long) shape.constraints() * Fr.BYTES;
        gpu.fill(Gpu.Lane.COMPUTE, vector + used, ((long) Fr.BYTES << shape.logDomain()) - used, 0);
    }

    private void writeCoefficients(MemorySegment table) {
        long at = 0;
        for (Fr coefficient : shape.coefficients()) {
            coefficient.write(table, at);
            coefficient.writeMontgomery(table, at + Fr.BYTES);
            at += 2 * Fr.BYTES;
        }
    }

    private static void writeStarts(MemorySegment table, Template template) {
        int[] a = template.a().rowStarts();
        int[] b = template.b().rowStarts();
        for (int row = 0; row < template.rows(); row++) {
            table.setAtIndex(
                    JAVA_INT, 2L * row + 1, (a[row + 1] + b[row]) | (PreparedFile.shifts(template, row) ? SHIFTED : 0));
            table.setAtIndex(JAVA_INT, 2L * row + 2, a[row + 1] + b[row + 1]);
        }
    }

    private static void writeTerms(MemorySegment table, Template template) {
        RankedBits scalars = new RankedBits(template.scalarAux(), template.aux());
        Matrix[] sides = {template.a(), template.b()};
        long at = 0;
        for (int row = 0; row < template.rows(); row++) {
            for (Matrix side : sides) {
                for (int term = side.rowStarts()[row]; term < side.rowStarts()[row + 1]; term++) {
                    table.setAtIndex(JAVA_INT, at++, local(template, scalars, side.variables()[term]));
                    table.setAtIndex(JAVA_INT, at++, side.coefficients()[term]);
                }
            }
        }
    }

    private void writePlacements(MemorySegment table, List<Placement> copies) {
        for (int copy = 0; copy < copies.size(); copy++) {
            Placement placement = copies.get(copy);
            int[] fields = {
                placement.firstRow(),
                placement.firstAux(),
                shape.inputs() + placement.firstScalar(),
                placement.firstInput(),
                copy * placement.imports().length
            };
            MemorySegment.copy(fields, 0, table, JAVA_INT, ints((long) PLACEMENT_FIELDS * copy), PLACEMENT_FIELDS);
        }
    }

    private void writeImports(MemorySegment table, List<Placement> copies, RankedBits scalars) {
        long at = 0;
        for (Placement placement : copies) {
            for (int variable : placement.imports()) {
                table.setAtIndex(JAVA_INT, at++, global(scalars, variable));
            }
        }
    }

    private static int local(Template template, RankedBits scalars, int variable) {
        if (variable < template.imports()) {
            return variable << 2 | IMPORT;
        }
        if (variable < template.firstAux()) {
            return (variable - template.imports()) << 2 | INPUT;
        }
        return aux(scalars, variable - template.firstAux(), 0);
    }

    private int global(RankedBits scalars, int variable) {
        if (variable == Shape.ONE) {
            return ONE;
        }
        return variable < 0 ? ~variable << 2 | SCALAR : aux(scalars, variable, shape.inputs());
    }

    private static int aux(RankedBits scalars, int index, int firstScalar) {
        return scalars.contains(index) ? (firstScalar + scalars.rank(index)) << 2 | SCALAR : index << 2 | BIT;
    }

    private static long ints(long count) {
        return count * Integer.BYTES;
    }
}
