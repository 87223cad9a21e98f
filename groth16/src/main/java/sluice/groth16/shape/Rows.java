package sluice.groth16.shape;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import sluice.groth16.Workers;
import sluice.groth16.field.Fr;

/**
 * The values of a circuit's rows under a witness. Each is computed when asked for, straight from the full witness, so
 * this takes next to no memory at any size. Any thread may ask. Rows after the recorded ones are the input rows, and
 * then zeros.
 */
public final class Rows {
    private static final int ROWS_PER_TASK = 1 << 12;
    /** Reading canonical bytes as if they were in Montgomery form divides them by this. */
    private static final Fr MONTGOMERY_FACTOR = Fr.of(BigInteger.ONE.shiftLeft(256));

    private final Shape shape;
    private final Witness witness;
    private final MemorySegment scalars;
    private final Fr[] coefficients;
    private final Fr[] scaledCoefficients;
    /** Which aux variables are full field elements, for each placement. */
    private final RankedBits[] scalarAux;

    public Rows(Shape shape, Witness witness) {
        if (!witness.layout().equals(shape.fullLayout())) {
            throw new IllegalArgumentException("the witness is for another circuit: " + witness.layout());
        }
        this.shape = shape;
        this.witness = witness;
        this.scalars = witness.scalars();
        this.coefficients = shape.coefficients().toArray(Fr[]::new);
        this.scaledCoefficients =
                shape.coefficients().stream().map(MONTGOMERY_FACTOR::multiply).toArray(Fr[]::new);
        IdentityHashMap<Template, RankedBits> byTemplate = new IdentityHashMap<>();
        this.scalarAux = shape.placements().stream()
                .map(p -> byTemplate.computeIfAbsent(p.template(), t -> new RankedBits(t.scalarAux(), t.aux())))
                .toArray(RankedBits[]::new);
    }

    /** The lowest row where a·b is not c, if any. It uses every core. */
    public static OptionalInt firstUnsatisfied(Shape shape, Witness witness) {
        Rows rows = new Rows(shape, witness);
        AtomicInteger first = new AtomicInteger(shape.constraints());
        try (Workers workers = Workers.onAllCores("row-check")) {
            workers.forRanges(shape.constraints(), ROWS_PER_TASK, (from, to) -> {
                for (int row = (int) from; row < to && row < first.get(); row++) {
                    if (!rows.a(row).multiply(rows.b(row)).equals(rows.c(row))) {
                        first.accumulateAndGet(row, Math::min);
                    }
                }
            });
        }
        return first.get() < shape.constraints() ? OptionalInt.of(first.get()) : OptionalInt.empty();
    }

    public Fr a(int row) {
        int input = row - shape.constraints();
        return input >= 0 && input < shape.inputs() ? witness.input(input) : evaluate(row, Template::a);
    }

    public Fr b(int row) {
        return evaluate(row, Template::b);
    }

    public Fr c(int row) {
        return evaluate(row, Template::c);
    }

    /** The value of a variable, numbered as {@link Shape} describes. */
    public Fr value(int variable) {
        Objects.checkIndex(variable + shape.inputs(), shape.aux() + shape.inputs());
        int scalar = scalarIndex(variable);
        if (scalar >= 0) {
            return Fr.read(scalars, (long) scalar * Fr.BYTES);
        }
        return witness.bit(variable) ? Fr.ONE : Fr.ZERO;
    }

    private Fr evaluate(int row, Function<Template, Matrix> side) {
        if (row >= shape.constraints()) {
            return Fr.ZERO;
        }
        int index = shape.placementOfRow(row);
        Placement placement = shape.placements().get(index);
        Matrix matrix = side.apply(placement.template());
        int end = matrix.rowStarts()[row - placement.firstRow() + 1];
        Fr sum = Fr.ZERO;
        for (int term = matrix.rowStarts()[row - placement.firstRow()]; term < end; term++) {
            int variable = placement.variable(matrix.variables()[term]);
            int coefficient = matrix.coefficients()[term];
            int scalar = variable >= placement.firstAux() ? scalarIndex(variable, index) : scalarIndex(variable);
            if (variable == Shape.ONE || (scalar < 0 && witness.bit(variable))) {
                sum = sum.add(coefficients[coefficient]);
            } else if (scalar >= 0) {
                Fr unconverted = Fr.readMontgomery(scalars, (long) scalar * Fr.BYTES);
                sum = sum.add(scaledCoefficients[coefficient].multiply(unconverted));
            }
        }
        return sum;
    }

    /** A variable's place among the witness's scalars, or -1 for a bit. */
    int scalarIndex(int variable) {
        return variable < 0 ? ~variable : scalarIndex(variable, shape.placementOfVariable(variable));
    }

    private int scalarIndex(int aux, int owner) {
        Placement placement = shape.placements().get(owner);
        int local = aux - placement.firstAux();
        RankedBits full = scalarAux[owner];
        return full.contains(local) ? shape.inputs() + placement.firstScalar() + full.rank(local) : -1;
    }
}
