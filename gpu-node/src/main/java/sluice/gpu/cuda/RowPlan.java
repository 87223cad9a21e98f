package sluice.gpu.cuda;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/**
 * How a circuit's rows are evaluated, wherever their tables come to lie. Making one reads every term.
 *
 * @param templates those of the shape
 * @param inputRows the rows that follow the recorded ones. Each has one input in A
 * @param sharedScalars how many of a witness's first scalars it takes to hold the inputs and all that are imported
 */
record RowPlan(
        Shape shape,
        DeviceCoefficients coefficients,
        List<TemplateRows> templates,
        TemplateRows inputRows,
        int sharedScalars) {
    /** @param scalarAux the aux variables that are full field elements */
    static RowPlan of(Shape shape, BitSet scalarAux) {
        var coefficients = new DeviceCoefficients(shape);
        var scalars = new RankedBits(scalarAux, shape.aux());
        int imported = shape.placements().stream()
                .flatMapToInt(placement -> Arrays.stream(placement.imports()))
                .filter(variable -> variable >= 0 && scalars.contains(variable))
                .map(variable -> scalars.rank(variable) + 1)
                .max()
                .orElse(0);
        return new RowPlan(
                shape,
                coefficients,
                shape.templates().stream()
                        .map(template -> new TemplateRows(shape, shape.placementsOf(template), scalars, coefficients))
                        .toList(),
                new TemplateRows(shape, List.of(placeInputRows(shape)), scalars, coefficients),
                shape.inputs() + imported);
    }

    private static Placement placeInputRows(Shape shape) {
        int inputs = shape.inputs();
        int[] one =
                IntStream.generate(() -> DeviceCoefficients.UNIT).limit(inputs).toArray();
        Matrix a = new Matrix(
                IntStream.rangeClosed(0, inputs).toArray(),
                IntStream.range(0, inputs).toArray(),
                one);
        Matrix empty = new Matrix(new int[inputs + 1], new int[0], new int[0]);
        return new Placement(
                new Template(0, inputs, 0, new BitSet(), a, empty, empty), new int[0], shape.constraints(), 0, 0, 0);
    }
}
