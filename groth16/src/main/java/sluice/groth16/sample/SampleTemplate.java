package sluice.groth16.sample;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Template;

/** Draws one template. Row i defines aux variable i, and two long rows follow. Its imports are bits, scalars and ONE. */
final class SampleTemplate {
    private static final int PLUS_ONE = 0;
    private static final int MINUS_ONE = 1;
    private static final int MINUS_TWO = 2;
    private static final int COEFFICIENTS = 24;

    private final Spec spec;
    private final Random random;
    private final int one;
    private final int inputs;
    private final List<Integer> bits = new ArrayList<>();
    private final BitSet scalarAux = new BitSet();
    private final Side a = new Side();
    private final Side b = new Side();
    private final Side c = new Side();

    SampleTemplate(Spec spec, int bitImports, int scalarImports, int inputs, Random random) {
        this.spec = spec;
        this.random = random;
        this.one = bitImports + scalarImports;
        this.inputs = inputs;
        IntStream.range(0, bitImports).forEach(bits::add);
    }

    /** Small ones of both signs, powers of two around the word sizes, and random ones. */
    static List<Fr> coefficients(Random random) {
        List<Fr> coefficients = new ArrayList<>(List.of(Fr.ONE, Fr.of(-1), Fr.of(-2)));
        IntStream.of(1, 31, 32, 63, 64, 200, 254)
                .forEach(n -> coefficients.add(Fr.of(2).pow(n)));
        while (coefficients.size() < COEFFICIENTS) {
            coefficients.add(Fr.random(random));
        }
        return coefficients;
    }

    Template build() {
        int firstAux = one + 1 + inputs;
        for (int aux = 0; aux < spec.aux(); aux++) {
            if (random.nextDouble() < spec.scalarShare()) {
                scalarAux.set(aux);
                defineScalar(firstAux + aux);
            } else {
                defineBit(firstAux + aux);
                bits.add(firstAux + aux);
            }
        }
        Map<Integer, Integer> left = combination(spec.longRow(), firstAux + spec.aux(), true);
        row(left, term(one, PLUS_ONE), left);
        Map<Integer, Integer> right = combination(spec.longRow(), firstAux + spec.aux(), spec.inputsInB());
        if (spec.inputsInB() && inputs > 0) {
            right.put(one + inputs, MINUS_ONE);
        }
        row(term(one, PLUS_ONE), right, right);
        return new Template(one + 1, inputs, spec.aux(), scalarAux, a.build(), b.build(), c.build());
    }

    /** One in four is a plain sum, as an S-box's input is. */
    private void defineScalar(int variable) {
        if (random.nextInt(4) == 0) {
            row(combination(1 + random.nextInt(4), variable, true), term(one, PLUS_ONE), term(variable, PLUS_ONE));
            return;
        }
        Map<Integer, Integer> result = combination(random.nextInt(3), variable, true);
        result.put(variable, PLUS_ONE);
        row(
                combination(random.nextInt(5), variable, true),
                combination(random.nextInt(4), variable, spec.inputsInB()),
                result);
    }

    /** A free bit, or the AND or XOR of two earlier ones. */
    private void defineBit(int variable) {
        int kind = bits.size() < 2 ? 0 : random.nextInt(3);
        if (kind == 0) {
            Map<Integer, Integer> complement = term(variable, MINUS_ONE);
            complement.put(one, PLUS_ONE);
            row(complement, term(variable, PLUS_ONE), Map.of());
            return;
        }
        int first = random.nextInt(bits.size());
        int x = bits.get(first);
        int y = bits.get((first + 1 + random.nextInt(bits.size() - 1)) % bits.size());
        Map<Integer, Integer> result = term(variable, PLUS_ONE);
        if (kind == 2) {
            result.put(x, MINUS_ONE);
            result.put(y, MINUS_ONE);
        }
        row(term(x, kind == 2 ? MINUS_TWO : PLUS_ONE), term(y, PLUS_ONE), result);
    }

    /** Random coefficients on so many of the variables below {@code end}, or on all if there are fewer. */
    private Map<Integer, Integer> combination(int terms, int end, boolean withInputs) {
        int skipped = withInputs ? 0 : inputs;
        Map<Integer, Integer> combination = new LinkedHashMap<>();
        while (combination.size() < Math.min(terms, end - skipped)) {
            int variable = random.nextInt(end - skipped);
            combination.put(variable > one ? variable + skipped : variable, random.nextInt(COEFFICIENTS));
        }
        return combination;
    }

    private static Map<Integer, Integer> term(int variable, int coefficient) {
        return new LinkedHashMap<>(Map.of(variable, coefficient));
    }

    private void row(Map<Integer, Integer> left, Map<Integer, Integer> right, Map<Integer, Integer> result) {
        a.add(left);
        b.add(right);
        c.add(result);
    }

    private static final class Side {
        private final IntStream.Builder rowStarts = IntStream.builder().add(0);
        private final IntStream.Builder variables = IntStream.builder();
        private final IntStream.Builder coefficients = IntStream.builder();
        private int terms;

        void add(Map<Integer, Integer> row) {
            row.keySet().forEach(variables::add);
            row.values().forEach(coefficients::add);
            terms += row.size();
            rowStarts.add(terms);
        }

        Matrix build() {
            return new Matrix(
                    rowStarts.build().toArray(),
                    variables.build().toArray(),
                    coefficients.build().toArray());
        }
    }
}
