package sluice.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.params.Shifts;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** The tables in which rows.cuh finds one template's A and B terms, and its placements. */
final class TemplateTables {
    // The kinds of variable, in the low two bits.
    private static final int BIT = 0;
    private static final int SCALAR = 1;
    private static final int INPUT = 2;
    private static final int IMPORT = 3;
    private static final int ONE = 3;

    // The flags of a row, above the place of its terms.
    private static final int SMALL = 1 << 27;
    private static final int SHIFT_OF_A = 28;
    private static final int SHIFT_OF_B = 30;

    private static final int MOST_SMALL_TERMS = 16;
    private static final int PLACEMENT_FIELDS = 5;

    private final Template template;
    private final List<Placement> copies;
    private final int inputs;
    private final RankedBits scalars;
    private final DeviceCoefficients coefficients;
    private final RankedBits own;
    /** The rows whose value in A is taken from C. */
    private final BitSet copied;

    private final BitSet large;
    private final long starts;
    private final long terms;
    private final long largeRows;
    private final long placements;
    private final long imports;

    TemplateTables(
            Region tables,
            Shape shape,
            List<Placement> copies,
            RankedBits scalars,
            DeviceCoefficients coefficients,
            Optional<Shifts> shifts) {
        this.template = copies.getFirst().template();
        this.copies = copies;
        this.inputs = shape.inputs();
        this.scalars = scalars;
        this.coefficients = coefficients;
        this.own = new RankedBits(template.scalarAux(), template.aux());
        if ((long) template.a().terms() + template.b().terms() >= SMALL) {
            throw new IllegalArgumentException("a template has more terms than its flags leave room for");
        }
        this.copied = findCopiedRows(shape.importsOfOne(template));
        this.large = findLargeRows();
        this.starts = tables.table(ints(2L * template.rows() + 1), table -> writeStarts(table, shifts));
        this.terms =
                tables.table(ints(2L * template.a().terms() + 2L * template.b().terms()), this::writeTerms);
        this.largeRows = tables.table(ints(large.cardinality()), table -> write(table, large.stream()));
        this.placements =
                tables.table(ints((long) PLACEMENT_FIELDS * copies.size()), table -> write(table, placementFields()));
        this.imports = tables.table(
                ints((long) template.imports() * copies.size()), table -> write(table, importedVariables()));
    }

    Template template() {
        return template;
    }

    int copies() {
        return copies.size();
    }

    /** The place of one of its own aux variables among its scalars. */
    int rankOfScalar(int variable) {
        return own.rank(variable - template.firstAux());
    }

    int rows() {
        return template.rows();
    }

    int largeRowCount() {
        return large.cardinality();
    }

    long starts() {
        return starts;
    }

    long terms() {
        return terms;
    }

    /** The numbers of the rows that are not small. */
    long largeRows() {
        return largeRows;
    }

    long placementsFrom(int copy) {
        return placements + ints((long) PLACEMENT_FIELDS * copy);
    }

    long imports() {
        return imports;
    }

    /** Where B is 1, a satisfied row has the same value in A and in C, and the shorter of the two will do. */
    private BitSet findCopiedRows(BitSet ones) {
        Matrix b = template.b();
        BitSet rows = new BitSet();
        for (int row = 0; row < template.rows(); row++) {
            int term = b.rowStarts()[row];
            if (length(b, row) == 1
                    && ones.get(b.variables()[term])
                    && coefficients.small(b.coefficients()[term]) == 1
                    && length(template.c(), row) < length(template.a(), row)) {
                rows.set(row);
            }
        }
        return rows;
    }

    private Matrix sideA(int row) {
        return copied.get(row) ? template.c() : template.a();
    }

    private static int length(Matrix side, int row) {
        return side.rowStarts()[row + 1] - side.rowStarts()[row];
    }

    private BitSet findLargeRows() {
        BitSet wide = new BitSet();
        for (Placement placement : copies) {
            for (int i = 0; i < template.imports(); i++) {
                if ((global(placement.imports()[i]) & 3) == SCALAR) {
                    wide.set(i);
                }
            }
        }
        wide.set(template.imports(), template.firstAux());
        template.scalarAux().stream().forEach(aux -> wide.set(template.firstAux() + aux));
        BitSet rows = new BitSet();
        for (int row = 0; row < template.rows(); row++) {
            if (isLarge(sideA(row), row, wide) || isLarge(template.b(), row, wide)) {
                rows.set(row);
            }
        }
        return rows;
    }

    private boolean isLarge(Matrix side, int row, BitSet wideVariables) {
        int from = side.rowStarts()[row];
        int to = side.rowStarts()[row + 1];
        boolean isLarge = to - from > MOST_SMALL_TERMS;
        for (int term = from; term < to && !isLarge; term++) {
            isLarge = wideVariables.get(side.variables()[term])
                    || coefficients.small(side.coefficients()[term]) == DeviceCoefficients.LARGE;
        }
        return isLarge;
    }

    private void writeStarts(MemorySegment table, Optional<Shifts> shifts) {
        IntUnaryOperator ofA =
                shifts.map(all -> all.of(template, Shifts.Side.A)).orElse(_ -> 0);
        IntUnaryOperator ofB =
                shifts.map(all -> all.of(template, Shifts.Side.B)).orElse(_ -> 0);
        int at = 0;
        for (int row = 0; row < template.rows(); row++) {
            int flags = ((ofA.applyAsInt(row) - Shifts.LEAST) << SHIFT_OF_A)
                    | ((ofB.applyAsInt(row) - Shifts.LEAST) << SHIFT_OF_B)
                    | (large.get(row) ? 0 : SMALL);
            at += length(sideA(row), row);
            table.setAtIndex(JAVA_INT, 2L * row + 1, at | flags);
            at += length(template.b(), row);
            table.setAtIndex(JAVA_INT, 2L * row + 2, at);
        }
    }

    private void writeTerms(MemorySegment table) {
        long at = 0;
        for (int row = 0; row < template.rows(); row++) {
            boolean isLarge = large.get(row);
            for (Matrix side : new Matrix[] {sideA(row), template.b()}) {
                for (int term = side.rowStarts()[row]; term < side.rowStarts()[row + 1]; term++) {
                    int coefficient = side.coefficients()[term];
                    table.setAtIndex(JAVA_INT, at++, local(side.variables()[term]));
                    table.setAtIndex(
                            JAVA_INT,
                            at++,
                            isLarge ? coefficients.place(coefficient) : coefficients.small(coefficient));
                }
            }
        }
    }

    private IntStream placementFields() {
        return IntStream.range(0, copies.size()).flatMap(copy -> {
            Placement at = copies.get(copy);
            return IntStream.of(
                    at.firstRow(),
                    at.firstAux(),
                    inputs + at.firstScalar(),
                    at.firstInput(),
                    copy * template.imports());
        });
    }

    private IntStream importedVariables() {
        return copies.stream().flatMapToInt(at -> IntStream.of(at.imports())).map(this::global);
    }

    /** How a term names one of the template's variables. */
    int local(int variable) {
        if (variable < template.imports()) {
            return variable << 2 | IMPORT;
        }
        if (variable < template.firstAux()) {
            return (variable - template.imports()) << 2 | INPUT;
        }
        return aux(own, variable - template.firstAux(), 0);
    }

    private int global(int variable) {
        if (variable == Shape.ONE) {
            return ONE;
        }
        return variable < 0 ? ~variable << 2 | SCALAR : aux(scalars, variable, inputs);
    }

    private static int aux(RankedBits scalars, int index, int firstScalar) {
        return scalars.contains(index) ? (firstScalar + scalars.rank(index)) << 2 | SCALAR : index << 2 | BIT;
    }

    private static void write(MemorySegment table, IntStream values) {
        table.copyFrom(MemorySegment.ofArray(values.toArray()));
    }

    private static long ints(long count) {
        return count * Integer.BYTES;
    }
}
