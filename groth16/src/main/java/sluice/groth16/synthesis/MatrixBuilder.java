package sluice.groth16.synthesis;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Matrix;

/** Collects one side of a template's rows, merging the terms of each variable and dropping those that cancel. */
final class MatrixBuilder {
    private final Coefficients table;
    private final IntStream.Builder rowStarts = IntStream.builder().add(0);
    private final IntStream.Builder variables = IntStream.builder();
    private final IntStream.Builder coefficients = IntStream.builder();
    private int terms;

    MatrixBuilder(Coefficients table) {
        this.table = table;
    }

    void addRow(Sum sum) {
        long[] order = byVariable(sum);
        int next = 0;
        while (next < order.length) {
            int variable = sum.variable((int) order[next]);
            Fr coefficient = sum.coefficient((int) order[next++]);
            while (next < order.length && sum.variable((int) order[next]) == variable) {
                coefficient = coefficient.add(sum.coefficient((int) order[next++]));
            }
            if (!coefficient.isZero()) {
                variables.add(variable);
                coefficients.add(table.indexOf(coefficient));
                terms++;
            }
        }
        rowStarts.add(terms);
    }

    /** Can be called once. */
    Matrix build(IntUnaryOperator renumbering) {
        return new Matrix(
                rowStarts.build().toArray(),
                variables.build().map(renumbering).toArray(),
                coefficients.build().toArray());
    }

    /** The positions of the terms in the low halves of longs, sorted by the variables in their high halves. */
    private static long[] byVariable(Sum sum) {
        long[] order = new long[sum.size()];
        for (int term = 0; term < order.length; term++) {
            order[term] = (long) sum.variable(term) << Integer.SIZE | term;
        }
        Arrays.sort(order);
        return order;
    }
}
