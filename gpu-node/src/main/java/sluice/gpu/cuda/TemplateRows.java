package sluice.gpu.cuda;

import java.util.BitSet;
import java.util.List;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** One template as rows.cuh sees it: which rows are small, and how a term names its variable. */
final class TemplateRows {
    // The kinds of variable, in the low two bits.
    private static final int BIT = 0;
    private static final int SCALAR = 1;
    private static final int INPUT = 2;
    private static final int IMPORT = 3;
    private static final int ONE = 3;

    private static final int MOST_SMALL_TERMS = 16;

    private final Template template;
    private final List<Placement> copies;
    private final int inputs;
    private final RankedBits scalars;
    private final DeviceCoefficients coefficients;
    private final RankedBits own;
    /** The rows whose value in A is taken from C. */
    private final BitSet copied;

    private final BitSet large;

    TemplateRows(Shape shape, List<Placement> copies, RankedBits scalars, DeviceCoefficients coefficients) {
        this.template = copies.getFirst().template();
        this.copies = copies;
        this.inputs = shape.inputs();
        this.scalars = scalars;
        this.coefficients = coefficients;
        this.own = new RankedBits(template.scalarAux(), template.aux());
        this.copied = findCopiedRows(shape.importsOfOne(template));
        this.large = findLargeRows();
    }

    Template template() {
        return template;
    }

    List<Placement> copies() {
        return copies;
    }

    /** The rows that are not small. Do not change them. */
    BitSet large() {
        return large;
    }

    /** The side that gives a row's value in A. */
    Matrix sideA(int row) {
        return copied.get(row) ? template.c() : template.a();
    }

    /** The place of one of its own aux variables among its scalars. */
    int rankOfScalar(int variable) {
        return own.rank(variable - template.firstAux());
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

    /** How an import names a variable of the whole circuit. */
    int global(int variable) {
        if (variable == Shape.ONE) {
            return ONE;
        }
        return variable < 0 ? ~variable << 2 | SCALAR : aux(scalars, variable, inputs);
    }

    private static int aux(RankedBits scalars, int index, int firstScalar) {
        return scalars.contains(index) ? (firstScalar + scalars.rank(index)) << 2 | SCALAR : index << 2 | BIT;
    }

    /** Where B is 1, a satisfied row has the same value in A and in C, and the shorter of the two will do. */
    private BitSet findCopiedRows(BitSet ones) {
        Matrix b = template.b();
        BitSet rows = new BitSet();
        for (int row = 0; row < template.rows(); row++) {
            int term = b.rowStarts()[row];
            if (b.terms(row) == 1
                    && ones.get(b.variables()[term])
                    && coefficients.small(b.coefficients()[term]) == 1
                    && template.c().terms(row) < template.a().terms(row)) {
                rows.set(row);
            }
        }
        return rows;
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
            if (needsField(sideA(row), row, wide) || needsField(template.b(), row, wide)) {
                rows.set(row);
            }
        }
        return rows;
    }

    private boolean needsField(Matrix side, int row, BitSet wideVariables) {
        int from = side.rowStarts()[row];
        int to = side.rowStarts()[row + 1];
        boolean isLarge = to - from > MOST_SMALL_TERMS;
        for (int term = from; term < to && !isLarge; term++) {
            isLarge = wideVariables.get(side.variables()[term])
                    || coefficients.small(side.coefficients()[term]) == DeviceCoefficients.LARGE;
        }
        return isLarge;
    }
}
