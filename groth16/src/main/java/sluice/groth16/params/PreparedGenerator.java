package sluice.groth16.params;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.LongFunction;
import sluice.groth16.Loops;
import sluice.groth16.Workers;
import sluice.groth16.curve.Curve;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;
import sluice.groth16.field.FrVector;
import sluice.groth16.field.Transform;
import sluice.groth16.params.Exponents.Buffers;
import sluice.groth16.params.Exponents.Run;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.params.Polynomials.Side;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;

/**
 * Makes the {@link PreparedFile} of test parameters from their seed. It transforms exponents where a card has to
 * transform points, so it gives the same bytes far sooner. A domain of 2^27 takes up to 30 GiB off the heap.
 */
public final class PreparedGenerator {
    private static final int GRAIN = 1 << 12;

    private final Shape shape;
    private final Trapdoor trapdoor;
    private final List<Fr> secrets;
    private final Loops loops;
    private final Domain domain;
    private final PreparedLayout layout;
    private final FrVector rows;
    private final Polynomials original;
    private final Polynomials folded;

    private PreparedGenerator(
            Shape shape, Shifts shifts, PreparedLayout layout, Trapdoor trapdoor, Arena arena, Loops loops) {
        this.shape = shape;
        this.trapdoor = trapdoor;
        this.secrets =
                List.of(trapdoor.beta(), trapdoor.alpha(), trapdoor.delta().inverse());
        this.loops = loops;
        this.domain = new Domain(shape.logDomain());
        this.layout = layout;
        this.rows = new FrVector(arena, domain.size());
        List<Side> sides = new ArrayList<>();
        try (Arena tables = Arena.ofShared()) {
            var transform = new Transform(domain, tables, loops);
            sides.add(new Side(Polynomials.C, transformH(transform, arena)));
            for (Shifts.Side side : shifts.sides()) {
                int other = side == Shifts.Side.A ? Polynomials.B : Polynomials.A;
                sides.add(new Side(other, leftOut(shifts.overDomain(side), transform, arena)));
            }
        }
        this.original = Polynomials.at(trapdoor.tau(), shape, arena, loops);
        this.folded = new Polynomials(shape, sides, arena, loops);
    }

    /** The parameters must have been generated for this shape, from this seed. */
    public static void generate(
            Shape shape,
            Shifts shifts,
            long seed,
            ParameterFile file,
            GeneratorMultiplier multiplier,
            DoubleConsumer progress) {
        PreparedWriter.write(file, shape, shifts, writer -> {
            try (Arena arena = Arena.ofShared();
                    Workers workers = Workers.onAllCores("prepared-scalars")) {
                var generator =
                        new PreparedGenerator(shape, shifts, writer.layout(), Trapdoor.of(seed), arena, workers);
                Stretches stretches =
                        new Stretches(shape.logDomain()).add(generator.layout.span(Section.H), generator::ofRows);
                generator.addVariables(stretches, Section.L, arena);
                if (generator.layout.replaces(Section.A)) {
                    generator.addVariables(stretches, Section.A, arena);
                }
                writer.put(stretches, multiplier, progress);
            }
        });
    }

    /** Leaves the exponents of G in the rows, and returns those of K. */
    private FrVector transformH(Transform transform, Arena arena) {
        Fr tau = trapdoor.tau();
        Fr first = domain.vanishingAt(tau).multiply(trapdoor.delta().inverse());
        var vector = new FrVector(arena, domain.size());
        loops.forRanges(
                domain.size() - 1, GRAIN, (from, to) -> vector.setPowers(from, to, first.multiply(tau.pow(from)), tau));
        fill(rows, i -> vector.get(domain.reverse(i)));
        differentiate(rows, Fr.of(domain.size()).inverse().square().negate(), vector);
        transform.interpolate(rows, loops);
        transform.interpolate(vector, loops);
        return vector;
    }

    /** The exponents of W for one side's shifts. */
    private FrVector leftOut(byte[] shifts, Transform transform, Arena arena) {
        var vector = new FrVector(arena, domain.size());
        fill(vector, row -> shifts[(int) row] == 0 ? Fr.ZERO : rows.get(row).multiply(Fr.of(shifts[(int) row])));
        transform.evaluate(vector, loops);
        differentiate(vector, Fr.of(domain.size()).inverse().pow(3), vector);
        transform.interpolate(vector, loops);
        return vector;
    }

    /** Element k times k and the factor, for vectors in bit-reversed order. */
    private void differentiate(FrVector source, Fr factor, FrVector target) {
        fill(target, i -> source.get(i).multiply(factor).multiply(Fr.of(domain.reverse(i))));
    }

    private void fill(FrVector vector, LongFunction<Fr> value) {
        loops.forRanges(domain.size(), GRAIN, (from, to) -> {
            for (long i = from; i < to; i++) {
                vector.set(i, value.apply(i));
            }
        });
    }

    private List<Run> ofRows(int from, int to, Buffers buffers) {
        for (int row = from; row < to; row++) {
            buffers.combined().setCanonical(row - from, rows, row);
        }
        return run(Section.H, from, to, buffers);
    }

    /** Each eliminated variable's exponent is first put in the row that defines it, to be shared out through A. */
    private void addVariables(Stretches stretches, Section section, Arena arena) {
        Elimination elimination = layout.elimination();
        List<Side> shares = new ArrayList<>();
        if (!elimination.isEmpty()) {
            var ofRows = new FrVector(arena, domain.size());
            loops.forEach(shape.placements().size(), index -> {
                Placement placement = shape.placements().get(index);
                try (var own = new Exponent(section)) {
                    for (int row = 0; row < placement.template().rows(); row++) {
                        int target = elimination.target(placement, row);
                        if (target >= 0) {
                            ofRows.add((long) placement.firstRow() + row, own.of(target), Polynomials.C);
                        }
                    }
                }
            });
            shares.add(new Side(Polynomials.A, ofRows));
        }
        var shared = new Polynomials(shape, shares, arena, loops);
        stretches.add(layout.span(section), (from, to, buffers) -> ofVariables(section, shared, from, to, buffers));
    }

    private List<Run> ofVariables(Section section, Polynomials shared, int from, int to, Buffers buffers) {
        RankedBits members = layout.members(section);
        loops.forRanges(to - from, GRAIN, (start, end) -> {
            try (var own = new Exponent(section)) {
                var share = new FrVector(own.arena, Polynomials.SLOTS);
                for (int index = from + (int) start; index < from + end; index++) {
                    if (members.contains(index)) {
                        int variable = index < shape.inputs() ? ~index : index - shape.inputs();
                        FrVector total = own.of(variable);
                        shared.evaluate(variable, share);
                        total.add(Polynomials.C, share, Polynomials.A);
                        buffers.combined().setCanonical(members.rank(index) - members.rank(from), total, Polynomials.C);
                    }
                }
            }
        });
        return run(section, members.rank(from), members.rank(to), buffers);
    }

    private List<Run> run(Section section, int from, int to, Buffers buffers) {
        return List.of(new Run(Curve.G1, buffers.combined().bytes(to - from), layout.offsetOf(section, from)));
    }

    /** One thread's room for finding variables' exponents in a section, before any is eliminated. */
    private final class Exponent implements AutoCloseable {
        private final Section section;

        @SuppressWarnings("MustBeClosedChecker") // This closes it.
        private final Arena arena = Arena.ofConfined();

        private final FrVector factors = FrVector.of(arena, secrets);
        private final FrVector values = new FrVector(arena, Polynomials.SLOTS);
        private final FrVector added = new FrVector(arena, Polynomials.SLOTS);

        Exponent(Section section) {
            this.section = section;
        }

        /** It is in slot C of the vector, until the next call. */
        FrVector of(int variable) {
            original.evaluate(variable, values);
            if (section == Section.A) {
                values.set(Polynomials.C, values.get(Polynomials.A));
                return values;
            }
            if (variable < 0) {
                values.set(Polynomials.C, Fr.ZERO);
            } else {
                Exponents.combine(values, factors, variable);
            }
            folded.evaluate(variable, added);
            for (int side = Polynomials.A; side <= Polynomials.C; side++) {
                values.add(Polynomials.C, added, side);
            }
            return values;
        }

        @Override
        public void close() {
            arena.close();
        }
    }
}
