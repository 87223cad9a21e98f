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
import sluice.groth16.shape.Template;

/** The tables in which rows.cuh finds one template's A and B terms, and its placements. */
final class TemplateTables {
    // The flags of a row, above the place of its terms.
    private static final int SMALL = 1 << 27;
    private static final int SHIFT_OF_A = 28;
    private static final int SHIFT_OF_B = 30;

    private static final int PLACEMENT_FIELDS = 5;

    private final TemplateRows plan;
    private final Template template;
    private final List<Placement> copies;
    private final int inputs;
    private final DeviceCoefficients coefficients;
    private final BitSet large;
    private final long starts;
    private final long terms;
    private final long largeRows;
    private final long placements;
    private final long imports;

    TemplateTables(Region tables, RowPlan circuit, TemplateRows plan, Optional<Shifts> shifts) {
        this.plan = plan;
        this.template = plan.template();
        this.copies = plan.copies();
        this.inputs = circuit.shape().inputs();
        this.coefficients = circuit.coefficients();
        this.large = plan.large();
        if ((long) template.a().terms() + template.b().terms() >= SMALL) {
            throw new IllegalArgumentException("a template has more terms than its flags leave room for");
        }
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

    TemplateRows plan() {
        return plan;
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
            at += plan.sideA(row).terms(row);
            table.setAtIndex(JAVA_INT, 2L * row + 1, at | flags);
            at += template.b().terms(row);
            table.setAtIndex(JAVA_INT, 2L * row + 2, at);
        }
    }

    private void writeTerms(MemorySegment table) {
        long at = 0;
        for (int row = 0; row < template.rows(); row++) {
            boolean isLarge = large.get(row);
            for (Matrix side : new Matrix[] {plan.sideA(row), template.b()}) {
                for (int term = side.rowStarts()[row]; term < side.rowStarts()[row + 1]; term++) {
                    int coefficient = side.coefficients()[term];
                    table.setAtIndex(JAVA_INT, at++, plan.local(side.variables()[term]));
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
        return copies.stream().flatMapToInt(at -> IntStream.of(at.imports())).map(plan::global);
    }

    private static void write(MemorySegment table, IntStream values) {
        table.copyFrom(MemorySegment.ofArray(values.toArray()));
    }

    private static long ints(long count) {
        return count * Integer.BYTES;
    }
}
