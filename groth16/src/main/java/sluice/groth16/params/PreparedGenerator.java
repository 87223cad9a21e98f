package sluice.groth16.params;

import java.lang.foreign.Arena;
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
import sluice.groth16.shape.Shape;

/**
 * Makes the {@link PreparedFile} of test parameters from their seed. It transforms exponents where a card has to
 * transform points, so it gives the same bytes far sooner. A domain of 2^27 takes about 25 GiB off the heap.
 */
public final class PreparedGenerator {
    private static final int GRAIN = 1 << 12;

    private final Shape shape;
    private final Trapdoor trapdoor;
    private final Loops loops;
    private final Domain domain;
    private final PreparedLayout layout;
    private final FrVector rows;
    private final Polynomials original;
    private final Polynomials folded;

    private PreparedGenerator(Shape shape, Trapdoor trapdoor, Arena arena, Loops loops) {
        this.shape = shape;
        this.trapdoor = trapdoor;
        this.loops = loops;
        this.domain = new Domain(shape.logDomain());
        this.layout = PreparedLayout.of(shape);
        this.rows = new FrVector(arena, domain.size());
        FrVector ofB = new FrVector(arena, domain.size());
        FrVector ofC = new FrVector(arena, domain.size());
        try (Arena tables = Arena.ofShared()) {
            transform(new Transform(domain, tables, loops), ofB, ofC);
        }
        this.original = Polynomials.at(trapdoor.tau(), shape, arena, loops);
        this.folded = new Polynomials(
                shape, List.of(new Side(Polynomials.B, ofB), new Side(Polynomials.C, ofC)), arena, loops);
    }

    /** The parameters must have been generated for this shape, from this seed. */
    public static void generate(
            Shape shape, long seed, ParameterFile file, GeneratorMultiplier multiplier, DoubleConsumer progress) {
        PreparedWriter.write(file, shape, writer -> {
            try (Arena arena = Arena.ofShared();
                    Workers workers = Workers.onAllCores("prepared-scalars")) {
                var generator = new PreparedGenerator(shape, Trapdoor.of(seed), arena, workers);
                Stretches stretches = new Stretches(shape.logDomain())
                        .add(generator.layout.rows(), generator::ofRows)
                        .add(generator.layout.variables(), generator::ofVariables);
                writer.put(stretches, multiplier, progress);
            }
        });
    }

    /** Leaves the exponents of G in the rows, and those of W and K in the two vectors. */
    private void transform(Transform transform, FrVector ofB, FrVector ofC) {
        Fr tau = trapdoor.tau();
        Fr first = domain.vanishingAt(tau).multiply(trapdoor.delta().inverse());
        loops.forRanges(
                domain.size() - 1, GRAIN, (from, to) -> ofB.setPowers(from, to, first.multiply(tau.pow(from)), tau));
        fill(rows, i -> ofB.get(domain.reverse(i)));
        Fr overSize = Fr.of(domain.size()).inverse();
        differentiate(rows, overSize.square().negate(), ofC);
        transform.interpolate(rows, loops);
        transform.interpolate(ofC, loops);

        fill(ofB, _ -> Fr.ZERO);
        loops.forEach(shape.placements().size(), index -> {
            Placement placement = shape.placements().get(index);
            for (int row = 0; row < placement.template().rows(); row++) {
                if (PreparedFile.shifts(placement.template(), row)) {
                    ofB.add((long) placement.firstRow() + row, rows, (long) placement.firstRow() + row);
                }
            }
        });
        transform.evaluate(ofB, loops);
        differentiate(ofB, overSize.pow(3), ofB);
        transform.interpolate(ofB, loops);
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

    private List<Run> ofVariables(int from, int to, Buffers buffers) {
        List<Fr> secrets =
                List.of(trapdoor.beta(), trapdoor.alpha(), trapdoor.delta().inverse());
        loops.forRanges(to - from, GRAIN, (start, end) -> {
            try (Arena arena = Arena.ofConfined()) {
                FrVector factors = FrVector.of(arena, secrets);
                FrVector own = new FrVector(arena, Polynomials.SLOTS);
                FrVector total = new FrVector(arena, Polynomials.SLOTS);
                for (int index = from + (int) start; index < from + end; index++) {
                    int variable = index < shape.inputs() ? ~index : index - shape.inputs();
                    folded.evaluate(variable, total);
                    total.add(Polynomials.C, total, Polynomials.B);
                    if (variable >= 0) {
                        original.evaluate(variable, own);
                        Exponents.combine(own, factors, variable);
                        total.add(Polynomials.C, own, Polynomials.C);
                    }
                    buffers.combined().setCanonical(index - from, total, Polynomials.C);
                }
            }
        });
        return run(Section.L, from, to, buffers);
    }

    private List<Run> run(Section section, int from, int to, Buffers buffers) {
        return List.of(new Run(Curve.G1, buffers.combined().bytes(to - from), layout.offsetOf(section, from)));
    }
}
