package sluice.groth16.shape;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.function.Function;

/**
 * Which variables occur in A and in B. A parameter file has bases on those sides only for these, inputs first, and does
 * not say which they are. Every input occurs in A, through its input row. The sets are shared: do not change them.
 */
public record Densities(BitSet inputsA, BitSet auxA, BitSet inputsB, BitSet auxB) {
    /** Reads each template's terms once, however often it is placed. */
    public static Densities of(Shape shape) {
        BitSet inputsA = new BitSet();
        BitSet inputsB = new BitSet();
        inputsA.set(0, shape.inputs());
        return new Densities(inputsA, mark(shape, Template::a, inputsA), inputsB, mark(shape, Template::b, inputsB));
    }

    /** The points of section a. */
    public long countA() {
        return (long) inputsA.cardinality() + auxA.cardinality();
    }

    /** The points of section b_g1, and of b_g2. */
    public long countB() {
        return (long) inputsB.cardinality() + auxB.cardinality();
    }

    /** Returns the aux variables of one side, and adds its inputs to the given set. */
    private static BitSet mark(Shape shape, Function<Template, Matrix> side, BitSet inputs) {
        long[] aux = new long[shape.aux() / Long.SIZE + 2];
        IdentityHashMap<Template, Used> byTemplate = new IdentityHashMap<>();
        for (Placement placement : shape.placements()) {
            Used used = byTemplate.computeIfAbsent(placement.template(), t -> Used.of(t, side.apply(t)));
            used.importsAndInputs().stream().map(placement::variable).forEach(variable -> {
                if (variable < 0) {
                    inputs.set(~variable);
                } else {
                    aux[variable >>> 6] |= 1L << variable;
                }
            });
            orShifted(aux, used.aux().toLongArray(), placement.firstAux());
        }
        return BitSet.valueOf(aux);
    }

    private static void orShifted(long[] target, long[] source, int offset) {
        int first = offset / Long.SIZE;
        int shift = offset % Long.SIZE;
        for (int i = 0; i < source.length; i++) {
            target[first + i] |= source[i] << shift;
            target[first + i + 1] |= source[i] >>> 1 >>> (Long.SIZE - 1 - shift);
        }
    }

    private record Used(BitSet importsAndInputs, BitSet aux) {
        static Used of(Template template, Matrix matrix) {
            int firstAux = template.firstAux();
            int end = firstAux + template.aux();
            long[] words = new long[end / Long.SIZE + 1];
            for (int variable : matrix.variables()) {
                words[variable >>> 6] |= 1L << variable;
            }
            BitSet all = BitSet.valueOf(words);
            return new Used(all.get(0, firstAux), all.get(firstAux, end));
        }
    }
}
