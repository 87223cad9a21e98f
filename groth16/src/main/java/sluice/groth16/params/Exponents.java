package sluice.groth16.params;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import sluice.groth16.Loops;
import sluice.groth16.SluiceException;
import sluice.groth16.curve.Curve;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;
import sluice.groth16.field.FrVector;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;

/** The scalars whose multiples of the generators make up a parameter file, a stretch at a time. */
final class Exponents {
    private static final int GRAIN = 1 << 10;

    private final Domain domain;
    private final Trapdoor trapdoor;
    private final FileLayout layout;
    private final Loops loops;
    private final Variables inputs;
    private final Variables aux;

    /** Canonical scalars, and the place in the file where their points go, end to end. */
    record Run(Curve curve, MemorySegment scalars, long fileOffset) {}

    /** Room for one stretch's scalars. They are valid until it is used again. */
    record Buffers(FrVector combined, FrVector a, FrVector b) {
        Buffers(Arena arena, int length) {
            this(new FrVector(arena, length), new FrVector(arena, length), new FrVector(arena, length));
        }
    }

    /** Which variables of a kind have a point on one side, and how many points of the other kind come before theirs. */
    private record Present(RankedBits variables, long before) {
        Present(BitSet variables, int size, long before) {
            this(new RankedBits(variables, size), before);
        }

        long point(int index) {
            return before + variables.rank(index);
        }
    }

    /** What differs between the inputs, whose combined points are the key's, and the aux variables, whose are l. */
    private record Variables(
            IntUnaryOperator variable, Fr inverseDivisor, LongUnaryOperator combinedOffset, Present a, Present b) {}

    Exponents(Shape shape, Densities densities, Trapdoor trapdoor, FileLayout layout, Loops loops) {
        this.domain = new Domain(shape.logDomain());
        this.trapdoor = trapdoor;
        this.layout = layout;
        this.loops = loops;
        this.inputs = new Variables(
                input -> ~input,
                trapdoor.gamma().inverse(),
                VerifyingKey::size,
                new Present(densities.inputsA(), shape.inputs(), 0),
                new Present(densities.inputsB(), shape.inputs(), 0));
        this.aux = new Variables(
                index -> index,
                trapdoor.delta().inverse(),
                point -> layout.offsetOf(Section.L, point),
                new Present(densities.auxA(), shape.aux(), shape.inputs()),
                new Present(densities.auxB(), shape.aux(), densities.inputsB().cardinality()));
    }

    /** Point i of section h is tau^i · (tau^n - 1) / delta. */
    List<Run> ofQuotient(int from, int to, Buffers buffers) {
        Fr tau = trapdoor.tau();
        Fr first = domain.vanishingAt(tau).multiply(aux.inverseDivisor()).multiply(tau.pow(from));
        FrVector powers = buffers.combined();
        loops.forRanges(to - from, GRAIN, (start, end) -> {
            powers.setPowers(start, end, first.multiply(tau.pow(start)), tau);
            for (long i = start; i < end; i++) {
                powers.setCanonical(i, powers, i);
            }
        });
        return List.of(new Run(Curve.G1, powers.bytes(to - from), layout.offsetOf(Section.H, from)));
    }

    List<Run> ofInputs(Polynomials polynomials, int from, int to, Buffers buffers) {
        return of(inputs, polynomials, from, to, buffers);
    }

    List<Run> ofAux(Polynomials polynomials, int from, int to, Buffers buffers) {
        return of(aux, polynomials, from, to, buffers);
    }

    private List<Run> of(Variables kind, Polynomials polynomials, int from, int to, Buffers buffers) {
        long firstA = kind.a().point(from);
        long firstB = kind.b().point(from);
        loops.forRanges(to - from, GRAIN, (start, end) -> {
            try (Arena arena = Arena.ofConfined()) {
                FrVector values = new FrVector(arena, Polynomials.SLOTS);
                FrVector factors =
                        FrVector.of(arena, List.of(trapdoor.beta(), trapdoor.alpha(), kind.inverseDivisor()));
                for (int index = from + (int) start; index < from + end; index++) {
                    polynomials.evaluate(kind.variable().applyAsInt(index), values);
                    if (kind.a().variables().contains(index)) {
                        buffers.a().setCanonical(kind.a().point(index) - firstA, values, Polynomials.A);
                    }
                    if (kind.b().variables().contains(index)) {
                        buffers.b().setCanonical(kind.b().point(index) - firstB, values, Polynomials.B);
                    }
                    combine(values, factors, index);
                    buffers.combined().setCanonical(index - from, values, Polynomials.C);
                }
            }
        });
        MemorySegment a = buffers.a().bytes(kind.a().point(to) - firstA);
        MemorySegment b = buffers.b().bytes(kind.b().point(to) - firstB);
        return List.of(
                new Run(
                        Curve.G1,
                        buffers.combined().bytes(to - from),
                        kind.combinedOffset().applyAsLong(from)),
                new Run(Curve.G1, a, layout.offsetOf(Section.A, firstA)),
                new Run(Curve.G1, b, layout.offsetOf(Section.B_G1, firstB)),
                new Run(Curve.G2, b, layout.offsetOf(Section.B_G2, firstB)));
    }

    /** Leaves (beta·A + alpha·B + C) / divisor in place of C. An input's is never zero, thanks to its own row. */
    static void combine(FrVector values, FrVector factors, int index) {
        values.multiply(Polynomials.A, factors, 0);
        values.multiply(Polynomials.B, factors, 1);
        values.add(Polynomials.C, values, Polynomials.A);
        values.add(Polynomials.C, values, Polynomials.B);
        values.multiply(Polynomials.C, factors, 2);
        if (values.get(Polynomials.C).isZero()) {
            throw new SluiceException("the circuit can have no parameters: no row uses aux variable " + index);
        }
    }
}
