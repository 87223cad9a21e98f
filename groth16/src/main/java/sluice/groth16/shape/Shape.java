package sluice.groth16.shape;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.groth16.field.Fr;

/**
 * A rank-1 constraint system, as copies of templates laid end to end.
 *
 * <p>A variable of the circuit is an int: input i is {@code ~i} and aux variable j is {@code j}. Input 0 is the
 * constant ONE, which no template allocates. After the recorded rows a prover appends one row for each input, with that
 * input as A and nothing in B or C.
 */
public final class Shape {
    /** The variable whose value is always 1. */
    public static final int ONE = ~0;

    private final List<Fr> coefficients;
    private final List<Placement> placements;
    private final int inputs;
    private final int aux;
    private final int scalarAux;
    private final int constraints;
    private final @Nullable Solver solver;

    /** A template and the variables bound to its imports. */
    @SuppressWarnings("ArrayRecordComponent") // Shared and never changed.
    public record Copy(Template template, int[] imports) {}

    /** Lays the copies out in order. Copies of one template must share the {@link Template} object. */
    public Shape(List<Fr> coefficients, List<Copy> copies) {
        int row = 0;
        int input = 1;
        int variable = 0;
        int scalar = 0;
        List<Placement> placed = new ArrayList<>();
        for (Copy copy : copies) {
            Template template = copy.template();
            placed.add(new Placement(template, copy.imports(), row, input, variable, scalar));
            row += template.rows();
            input += template.inputs();
            variable += template.aux();
            scalar += template.scalarAux().cardinality();
        }
        this.coefficients = List.copyOf(coefficients);
        this.placements = List.copyOf(placed);
        this.inputs = input;
        this.aux = variable;
        this.scalarAux = scalar;
        this.constraints = row;
        this.solver = null;
    }

    private Shape(Shape whole) {
        this.coefficients = whole.coefficients;
        this.placements = whole.placements;
        this.inputs = whole.inputs;
        this.aux = whole.aux;
        this.scalarAux = whole.scalarAux;
        this.constraints = whole.constraints;
        this.solver = new Solver(whole);
    }

    /** The same system, for witnesses that leave out what its rows derive. */
    public Shape withPartialWitnesses() {
        return new Shape(this);
    }

    /** What completes its witnesses, if they are partial. */
    public Optional<Solver> solver() {
        return Optional.ofNullable(solver);
    }

    /** The distinct coefficients that terms refer to by index. */
    public List<Fr> coefficients() {
        return coefficients;
    }

    public List<Placement> placements() {
        return placements;
    }

    /** The distinct templates, in the order of their first placements. */
    public List<Template> templates() {
        Set<Template> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return placements.stream().map(Placement::template).filter(seen::add).toList();
    }

    @SuppressWarnings("ReferenceEquality") // Copies of a template share the object.
    public List<Placement> placementsOf(Template template) {
        return placements.stream()
                .filter(placement -> placement.template() == template)
                .toList();
    }

    /** Which of a template's imports are the constant ONE at all its placements. */
    public BitSet importsOfOne(Template template) {
        List<Placement> copies = placementsOf(template);
        var ones = new BitSet();
        IntStream.range(0, template.imports())
                .filter(i -> copies.stream().allMatch(placement -> placement.imports()[i] == ONE))
                .forEach(ones::set);
        return ones;
    }

    /** The index of the placement that holds a recorded row. */
    public int placementOfRow(int row) {
        return lastPlacementFrom(row, Placement::firstRow);
    }

    /** The index of the placement that allocates a variable other than ONE. */
    public int placementOfVariable(int variable) {
        return variable < 0
                ? lastPlacementFrom(~variable, Placement::firstInput)
                : lastPlacementFrom(variable, Placement::firstAux);
    }

    /** The public inputs, ONE included. */
    public int inputs() {
        return inputs;
    }

    public int aux() {
        return aux;
    }

    /** How many aux variables are full field elements. */
    public int scalarAux() {
        return scalarAux;
    }

    /** The recorded rows, without the input rows. */
    public int constraints() {
        return constraints;
    }

    /** The base-2 logarithm of the evaluation domain, which holds the recorded rows and the input rows. */
    public int logDomain() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(constraints + inputs - 1);
    }

    /** That of the witnesses which a prover is given. */
    public WitnessLayout witnessLayout() {
        return solver == null ? fullLayout() : solver.layout();
    }

    /** That of a witness with every variable. */
    public WitnessLayout fullLayout() {
        return new WitnessLayout(inputs, aux, scalarAux);
    }

    /** The last one that starts at or before the index, which passes over any that are empty. */
    private int lastPlacementFrom(int index, ToIntFunction<Placement> start) {
        int low = 0;
        int high = placements.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (start.applyAsInt(placements.get(middle)) <= index) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
