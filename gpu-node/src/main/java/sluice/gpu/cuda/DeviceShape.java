package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** A circuit's A and B matrices in the form that rows.cuh evaluates. C is not needed: a satisfied row has c = a·b. */
final class DeviceShape {
    /** In place of a vector that is not wanted. */
    static final long NONE = 0;

    /** A warp's threads read the variables of this many placements at most, which lie far apart in memory. */
    private static final int MOST_COPIES_AT_ONCE = 20;

    private final Gpu gpu;
    private final Shape shape;
    private final long coefficients;
    private final int sharedScalars;
    private final List<Launch> launches = new ArrayList<>();

    /** What a row leaves in the vectors a and b, as in rows.cuh. */
    enum Output {
        /** Its values in A and in B. */
        VALUES,
        /** In a, its value in C divided by Montgomery's R. */
        PRODUCT,
        /** The first vector that is there becomes (A·b + B·a) / 2^32, with A less 1 where the row is shifted. */
        CROSS_PRODUCT
    }

    /** Some placements of one template, and the range of the witness's scalars that they allocate. */
    private record Launch(TemplateTables template, int firstCopy, int copies, int firstScalar, int scalars) {}

    DeviceShape(Gpu gpu, Region tables, Shape shape, BitSet scalarAux) {
        this.gpu = gpu;
        this.shape = shape;
        List<Fr> values =
                Stream.concat(shape.coefficients().stream(), Stream.of(Fr.ONE)).toList();
        this.coefficients = tables.table(2L * Fr.BYTES * values.size(), table -> writeCoefficients(table, values));
        int[] small = values.stream().mapToInt(DeviceShape::smallValue).toArray();
        RankedBits scalars = new RankedBits(scalarAux, shape.aux());
        this.sharedScalars = shape.inputs()
                + shape.placements().stream()
                        .flatMapToInt(placement -> Arrays.stream(placement.imports()))
                        .filter(variable -> variable >= 0 && scalars.contains(variable))
                        .map(variable -> scalars.rank(variable) + 1)
                        .max()
                        .orElse(0);
        for (Template template : shape.templates()) {
            @SuppressWarnings("ReferenceEquality") // Copies of a template share the object.
            List<Placement> copies = shape.placements().stream()
                    .filter(placement -> placement.template() == template)
                    .toList();
            addLaunches(new TemplateTables(tables, copies, shape.inputs(), scalars, small), copies);
        }
        List<Placement> inputRows = List.of(inputRows());
        addLaunches(new TemplateTables(tables, inputRows, shape.inputs(), scalars, small), inputRows);
    }

    /** How many of a witness's first scalars it takes to hold the inputs and all that are imported. */
    int sharedScalars() {
        return sharedScalars;
    }

    /** The longest range of other scalars that one kernel reads. */
    int mostOwnScalars() {
        return launches.stream().mapToInt(Launch::scalars).max().orElseThrow();
    }

    /** Works on one or two vectors of the domain's size. */
    void evaluate(Workspace workspace, long bitmap, Output output, long a, long b, Slices slices) {
        long used = ((long) shape.constraints() + shape.inputs()) * Fr.BYTES;
        for (long vector : new long[] {a, b}) {
            if (vector != NONE) {
                gpu.fill(Gpu.Lane.COMPUTE, vector + used, ((long) Fr.BYTES << shape.logDomain()) - used, 0);
            }
        }
        for (Launch launch : launches) {
            slices.next(Phase.ROWS);
            TemplateTables template = launch.template();
            long placements = template.placementsFrom(launch.firstCopy());
            int large = template.largeRowCount();
            if (large < template.rows()) {
                gpu.launch(
                        "evaluate_small_rows",
                        (long) Math.ceilDiv(template.rows(), Gpu.BLOCK) * Gpu.BLOCK * launch.copies(),
                        template.starts(),
                        template.terms(),
                        template.rows(),
                        placements,
                        launch.copies(),
                        template.imports(),
                        bitmap,
                        output.ordinal(),
                        a,
                        b);
            }
            if (large > 0) {
                gpu.launch(
                        "evaluate_rows",
                        (long) large * launch.copies(),
                        template.starts(),
                        template.terms(),
                        large,
                        placements,
                        launch.copies(),
                        template.imports(),
                        bitmap,
                        output.ordinal(),
                        a,
                        b,
                        template.largeRows(),
                        coefficients,
                        workspace.sharedScalars(),
                        workspace.ownScalars(launch.firstScalar(), launch.scalars()));
            }
        }
    }

    private void addLaunches(TemplateTables template, List<Placement> copies) {
        int scalarsEach = copies.getFirst().template().scalarAux().cardinality();
        for (int first = 0; first < copies.size(); first += MOST_COPIES_AT_ONCE) {
            List<Placement> some = copies.subList(first, Math.min(copies.size(), first + MOST_COPIES_AT_ONCE));
            int from = some.getFirst().firstScalar();
            int to = some.getLast().firstScalar() + scalarsEach;
            launches.add(new Launch(template, first, some.size(), shape.inputs() + from, to - from));
        }
    }

    /**
     * The rows that follow the recorded ones. Each has one input in A, with the coefficient that follows the shape's.
     * Nothing reads C, which is given as A only because an empty one would mark the rows as shifted.
     */
    private Placement inputRows() {
        int inputs = shape.inputs();
        int[] one = IntStream.generate(shape.coefficients()::size).limit(inputs).toArray();
        Matrix a = new Matrix(
                IntStream.rangeClosed(0, inputs).toArray(),
                IntStream.range(0, inputs).toArray(),
                one);
        Matrix empty = new Matrix(new int[inputs + 1], new int[0], new int[0]);
        return new Placement(
                new Template(0, inputs, 0, new BitSet(), a, empty, a), new int[0], shape.constraints(), 0, 0, 0);
    }

    private static void writeCoefficients(MemorySegment table, List<Fr> values) {
        long at = 0;
        for (Fr coefficient : values) {
            coefficient.write(table, at);
            coefficient.writeMontgomery(table, at + Fr.BYTES);
            at += 2 * Fr.BYTES;
        }
    }

    private static int smallValue(Fr coefficient) {
        BigInteger value = coefficient.toBigInteger();
        BigInteger size = value.min(Fr.MODULUS.subtract(value));
        if (size.bitLength() > Byte.SIZE) {
            return TemplateTables.LARGE;
        }
        return size.equals(value) ? size.intValue() : -size.intValue();
    }
}
