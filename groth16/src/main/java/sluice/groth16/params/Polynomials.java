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
 * Each variable's three polynomials at the point tau: on each side, the sum over its terms of the coefficient times the
 * row's Lagrange polynomial. Only the Lagrange values are held, 32 bytes a row, and the few sums that placements add to
 * the variables they import. The rest is computed when asked for, by any thread.
 */
final class Polynomials {
    static final int A = 0;
    static final int B = 1;
    static final int C = 2;
    /** The length of the vector that {@link #evaluate} fills: the three sides, and one element to work in. */
    static final int SLOTS = 4;

    private static final int SIDES = 3;
    private static final int SPARE = 3;
    private static final int ROWS_PER_INVERSION = 1 << 13;

    private final Shape shape;
    private final FrVector coefficients;
    private final int plusOne;
    private final int minusOne;
    private final FrVector lagrange;
    /** By placement, then by side. */
    private final Columns[][] columns;

    private final BitSet importedAux = new BitSet();
    private final Map<Column, Fr> importedSums = new ConcurrentHashMap<>();

    private record Column(int variable, int side) {}

    Polynomials(Shape shape, Fr tau, Arena arena, Loops loops) {
        this.shape = shape;
        this.coefficients = FrVector.of(arena, shape.coefficients());
        this.plusOne = shape.coefficients().indexOf(Fr.ONE);
        this.minusOne = shape.coefficients().indexOf(Fr.ONE.negate());
        this.columns = transpose(shape, arena, loops);
        this.lagrange = lagrange(shape, tau, arena, loops);
        for (Placement placement : shape.placements()) {
            for (int variable : placement.imports()) {
                if (variable >= 0) {
                    importedAux.set(variable);
                }
            }
        }
        loops.forEach(shape.placements().size() * SIDES, task -> sumImports(task / SIDES, task % SIDES));
    }

    /** Leaves the variable's values in the slots {@link #A}, {@link #B} and {@link #C}. */
    void evaluate(int variable, FrVector slots) {
        boolean imported = variable < 0 || importedAux.get(variable);
        for (int side = 0; side < SIDES; side++) {
            slots.set(side, imported ? importedSums.getOrDefault(new Column(variable, side), Fr.ZERO) : Fr.ZERO);
        }
        if (variable < 0) {
            slots.add(A, lagrange, (long) shape.constraints() + ~variable);
        }
        if (variable != Shape.ONE) {
            int index = shape.placementOfVariable(variable);
            Placement owner = shape.placements().get(index);
            int local = variable < 0
                    ? owner.template().imports() + ~variable - owner.firstInput()
                    : owner.template().firstAux() + variable - owner.firstAux();
            for (int side = 0; side < SIDES; side++) {
                addColumn(columns[index][side], local, owner.firstRow(), slots, side);
            }
        }
    }

    private void sumImports(int index, int side) {
        Placement placement = shape.placements().get(index);
        try (Arena arena = Arena.ofConfined()) {
            FrVector slots = new FrVector(arena, SLOTS);
            for (int local = 0; local < placement.imports().length; local++) {
                slots.set(side, Fr.ZERO);
                addColumn(columns[index][side], local, placement.firstRow(), slots, side);
                importedSums.merge(new Column(placement.imports()[local], side), slots.get(side), Fr::add);
            }
        }
    }

    private void addColumn(Columns matrix, int local, long firstRow, FrVector slots, int side) {
        int end = matrix.start(local + 1);
        for (int term = matrix.start(local); term < end; term++) {
            long row = firstRow + matrix.row(term);
            int coefficient = matrix.coefficient(term);
            if (coefficient == plusOne) {
                slots.add(side, lagrange, row);
            } else if (coefficient == minusOne) {
                slots.subtract(side, lagrange, row);
            } else {
                slots.setProduct(SPARE, lagrange, row, coefficients, coefficient);
                slots.add(side, slots, SPARE);
            }
        }
    }

    private static Columns[][] transpose(Shape shape, Arena arena, Loops loops) {
        List<Template> templates = shape.templates();
        IdentityHashMap<Template, Columns[]> byTemplate = new IdentityHashMap<>();
        templates.forEach(template -> byTemplate.put(template, new Columns[SIDES]));
        loops.forEach(templates.size() * SIDES, task -> {
            Template template = templates.get(task / SIDES);
            Matrix matrix = List.of(template.a(), template.b(), template.c()).get(task % SIDES);
            Objects.requireNonNull(byTemplate.get(template))[task % SIDES] =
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
