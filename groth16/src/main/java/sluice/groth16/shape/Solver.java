package sluice.groth16.shape;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import sluice.groth16.Loops;
import sluice.groth16.Workers;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.field.Fr;

/**
 * Completes partial witnesses, which leave out the scalars that follow from a circuit's rows. This is the CPU's solver,
 * and the reference for the card's.
 */
public final class Solver {
    private final Shape shape;
    private final IdentityHashMap<Template, Derivation> derivations = new IdentityHashMap<>();
    private final int given;

    /** A full witness, and whether it satisfies every row. */
    public record Solution(Witness witness, boolean satisfied) {}

    Solver(Shape shape) {
        this.shape = shape;
        IdentityHashMap<Template, BitSet> shared = new IdentityHashMap<>();
        shape.templates().forEach(template -> shared.put(template, new BitSet()));
        shape.placements().stream()
                .flatMapToInt(placement -> IntStream.of(placement.imports()))
                .filter(variable -> variable >= 0)
                .forEach(aux -> {
                    Placement owner = shape.placements().get(shape.placementOfVariable(aux));
                    Objects.requireNonNull(shared.get(owner.template())).set(aux - owner.firstAux());
                });
        shared.forEach(
                (template, own) -> derivations.put(template, Derivation.of(template, own, shape.coefficients())));
        this.given = shape.scalarAux()
                - shape.placements().stream()
                        .mapToInt(at -> derivation(at.template()).derived().cardinality())
                        .sum();
    }

    /** The witness itself, unless the shape's are partial. It uses every core, and does not say whether the rows hold. */
    public static Witness complete(Shape shape, Witness witness, Arena arena) {
        try (Workers workers = Workers.onAllCores("solver")) {
            return shape.solver()
                    .map(solver -> solver.solve(witness, arena, workers).witness())
                    .orElse(witness);
        }
    }

    public Derivation derivation(Template template) {
        return Objects.requireNonNull(derivations.get(template));
    }

    /** That of a partial witness. */
    public WitnessLayout layout() {
        return new WitnessLayout(shape.inputs(), shape.aux(), given);
    }

    /** For each scalar of a partial witness, its place among those of the full one. */
    public int[] places() {
        IdentityHashMap<Template, int[]> own = new IdentityHashMap<>();
        IntStream aux = shape.placements().stream()
                .flatMapToInt(at -> IntStream.of(own.computeIfAbsent(at.template(), this::givenRanks))
                        .map(rank -> shape.inputs() + at.firstScalar() + rank));
        return IntStream.concat(IntStream.range(0, shape.inputs()), aux).toArray();
    }

    /** The partial witness of a full one, in memory that the garbage collector frees. */
    public Witness reduce(Witness full) {
        var partial = new Witness(layout(), Arena.ofAuto().allocate(layout().bytes(), Long.BYTES));
        partial.bitmap().copyFrom(full.bitmap());
        int[] places = places();
        for (int i = 0; i < places.length; i++) {
            MemorySegment.copy(
                    full.bytes(), (long) places[i] * Fr.BYTES, partial.bytes(), (long) i * Fr.BYTES, Fr.BYTES);
        }
        return partial;
    }

    /** The full witness lasts as long as the arena, which must be open to the loops' threads. */
    public Solution solve(Witness partial, Arena arena, Loops loops) {
        if (!partial.layout().equals(layout())) {
            throw new IllegalArgumentException("the witness is for another circuit: " + partial.layout());
        }
        var full = new Witness(
                shape.fullLayout(),
                NativeMemory.allocate(arena, shape.fullLayout().bytes()));
        full.bitmap().copyFrom(partial.bitmap());
        int[] places = places();
        for (int i = 0; i < places.length; i++) {
            MemorySegment.copy(
                    partial.bytes(), (long) i * Fr.BYTES, full.bytes(), (long) places[i] * Fr.BYTES, Fr.BYTES);
        }
        var rows = new Rows(shape, full);
        var satisfied = new AtomicBoolean(true);
        loops.forEach(shape.placements().size(), index -> {
            if (!solve(shape.placements().get(index), rows, full)) {
                satisfied.set(false);
            }
        });
        return new Solution(full, satisfied.get());
    }

    /** A variable is zero until it is derived, so its row then lacks only that term. */
    private boolean solve(Placement placement, Rows rows, Witness full) {
        Matrix c = placement.template().c();
        boolean satisfied = true;
        for (List<Derivation.Step> chain : derivation(placement.template()).chains()) {
            for (Derivation.Step step : chain) {
                int row = placement.firstRow() + step.row();
                Fr lacking = rows.a(row).multiply(rows.b(row)).subtract(rows.c(row));
                if (step.derives()) {
                    long place = rows.scalarIndex(placement.variable(c.variables()[step.term()]));
                    lacking.multiply(shape.coefficients().get(c.coefficients()[step.term()]))
                            .write(full.bytes(), place * Fr.BYTES);
                } else {
                    satisfied &= lacking.isZero();
                }
            }
        }
        return satisfied;
    }

    private int[] givenRanks(Template template) {
        BitSet derived = derivation(template).derived();
        int[] scalars = template.scalarAux().stream().toArray();
        return IntStream.range(0, scalars.length)
                .filter(rank -> !derived.get(scalars[rank]))
                .toArray();
    }
}
