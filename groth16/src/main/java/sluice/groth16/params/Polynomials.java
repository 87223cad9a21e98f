package sluice.groth16.params;

import java.lang.foreign.Arena;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import sluice.groth16.Loops;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;
import sluice.groth16.field.FrVector;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/**
 * For each variable and side, the sum over its terms of the coefficient times a weight of the row. With the rows'
 * Lagrange polynomials at tau for weights, those are the variable's polynomials at tau. Only the weights are held, and
 * the few sums that placements add to the variables they import. The rest is computed when asked for, by any thread.
 */
final class Polynomials {
    static final int A = 0;
    static final int B = 1;
    static final int C = 2;
    /** The length of the vector that {@link #evaluate} fills: the three sides, and one element to work in. */
    static final int SLOTS = 4;

    private static final int SPARE = 3;
    private static final int ROWS_PER_INVERSION = 1 << 13;

    private final Shape shape;
    private final FrVector coefficients;
    private final int plusOne;
    private final int minusOne;
    private final List<Side> sides;
    /** By placement, then by side. */
    private final Columns[][] columns;

    private final BitSet importedAux = new BitSet();
    private final Map<Column, Fr> importedSums = new ConcurrentHashMap<>();

    private record Column(int variable, int side) {}

    /** {@link #A}, {@link #B} or {@link #C}, and a weight for each row. */
    record Side(int slot, FrVector weights) {}

    Polynomials(Shape shape, List<Side> sides, Arena arena, Loops loops) {
        this.shape = shape;
        this.coefficients = FrVector.of(arena, shape.coefficients());
        this.plusOne = shape.coefficients().indexOf(Fr.ONE);
        this.minusOne = shape.coefficients().indexOf(Fr.ONE.negate());
        this.sides = sides;
        this.columns = transpose(shape, sides, arena, loops);
        for (Placement placement : shape.placements()) {
            for (int variable : placement.imports()) {
                if (variable >= 0) {
                    importedAux.set(variable);
                }
            }
        }
        int count = sides.size();
        loops.forEach(shape.placements().size() * count, task -> sumImports(task / count, sides.get(task % count)));
    }

    static Polynomials at(Fr tau, Shape shape, Arena arena, Loops loops) {
        FrVector lagrange = lagrange(shape, tau, arena, loops);
        return new Polynomials(
                shape, List.of(new Side(A, lagrange), new Side(B, lagrange), new Side(C, lagrange)), arena, loops);
    }

    /** Leaves the variable's values in the slots of the sides. */
    void evaluate(int variable, FrVector slots) {
        boolean imported = variable < 0 || importedAux.get(variable);
        for (Side side : sides) {
            int slot = side.slot();
            slots.set(slot, imported ? importedSums.getOrDefault(new Column(variable, slot), Fr.ZERO) : Fr.ZERO);
            if (variable < 0 && slot == A) {
                slots.add(A, side.weights(), (long) shape.constraints() + ~variable);
            }
        }
        if (variable != Shape.ONE) {
            int index = shape.placementOfVariable(variable);
            Placement owner = shape.placements().get(index);
            int local = variable < 0
                    ? owner.template().imports() + ~variable - owner.firstInput()
                    : owner.template().firstAux() + variable - owner.firstAux();
            for (Side side : sides) {
                addColumn(columns[index][side.slot()], local, owner.firstRow(), slots, side);
            }
        }
    }

    private void sumImports(int index, Side side) {
        Placement placement = shape.placements().get(index);
        int slot = side.slot();
        try (Arena arena = Arena.ofConfined()) {
            FrVector slots = new FrVector(arena, SLOTS);
            for (int local = 0; local < placement.imports().length; local++) {
                slots.set(slot, Fr.ZERO);
                addColumn(columns[index][slot], local, placement.firstRow(), slots, side);
                importedSums.merge(new Column(placement.imports()[local], slot), slots.get(slot), Fr::add);
            }
        }
    }

    private void addColumn(Columns matrix, int local, long firstRow, FrVector slots, Side side) {
        int end = matrix.start(local + 1);
        for (int term = matrix.start(local); term < end; term++) {
            long row = firstRow + matrix.row(term);
            int coefficient = matrix.coefficient(term);
            if (coefficient == plusOne) {
                slots.add(side.slot(), side.weights(), row);
            } else if (coefficient == minusOne) {
                slots.subtract(side.slot(), side.weights(), row);
            } else {
                slots.setProduct(SPARE, side.weights(), row, coefficients, coefficient);
                slots.add(side.slot(), slots, SPARE);
            }
        }
    }

    private static Columns[][] transpose(Shape shape, List<Side> sides, Arena arena, Loops loops) {
        List<Template> templates = shape.templates();
        IdentityHashMap<Template, Columns[]> byTemplate = new IdentityHashMap<>();
        templates.forEach(template -> byTemplate.put(template, new Columns[C + 1]));
        loops.forEach(templates.size() * sides.size(), task -> {
            Template template = templates.get(task / sides.size());
            int slot = sides.get(task % sides.size()).slot();
            Matrix matrix = List.of(template.a(), template.b(), template.c()).get(slot);
            Objects.requireNonNull(byTemplate.get(template))[slot] =
                    new Columns(matrix, template.firstAux() + template.aux(), arena);
        });
        return shape.placements().stream()
                .map(placement -> byTemplate.get(placement.template()))
                .toArray(Columns[][]::new);
    }

    /** In a domain of n points with root w, row i's polynomial is (tau^n - 1) / n / (tau / w^i - 1). */
    private static FrVector lagrange(Shape shape, Fr tau, Arena arena, Loops loops) {
        Domain domain = new Domain(shape.logDomain());
        Fr numerator = domain.vanishingAt(tau).multiply(Fr.of(domain.size()).inverse());
        Fr inverseRoot = domain.root().inverse();
        long rows = (long) shape.constraints() + shape.inputs();
        FrVector values = new FrVector(arena, rows);
        FrVector one = FrVector.of(arena, List.of(Fr.ONE));
        loops.forRanges(rows, ROWS_PER_INVERSION, (from, to) -> {
            values.setPowers(from, to, tau.multiply(inverseRoot.pow(from)), inverseRoot);
            for (long row = from; row < to; row++) {
                values.subtract(row, one, 0);
            }
            values.divideInto(numerator, from, to);
        });
        return values;
    }
}
