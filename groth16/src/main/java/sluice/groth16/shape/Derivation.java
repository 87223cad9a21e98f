package sluice.groth16.shape;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;

/**
 * Which of a template's scalars follow from its rows. A row derives a variable if it is the first to name it, does so
 * only in C, with the coefficient 1 or -1, and has no other new scalar there.
 *
 * @param derived among the template's aux variables
 * @param chains every row, once. A chain's steps go in order, and read nothing that another chain derives
 */
public record Derivation(BitSet derived, List<List<Step>> chains) {
    /** The term is the place, among those of C, of the variable that the row derives, or -1 if it only checks. */
    public record Step(int row, int term) {
        public boolean derives() {
            return term >= 0;
        }
    }

    /** @param shared the aux variables that other placements import. They are not derived, so that none waits for another */
    static Derivation of(Template template, BitSet shared, List<Fr> coefficients) {
        BitSet unseen = (BitSet) template.scalarAux().clone();
        unseen.andNot(shared);
        var derived = new BitSet();
        int[] rowOf = new int[template.aux()];
        int[] parents = IntStream.range(0, template.rows()).toArray();
        List<Step> steps = new ArrayList<>();
        for (int row = 0; row < template.rows(); row++) {
            int fresh = 0;
            int target = -1;
            for (Matrix side : List.of(template.a(), template.b(), template.c())) {
                fresh = 0;
                for (int term = side.rowStarts()[row]; term < side.rowStarts()[row + 1]; term++) {
                    int aux = side.variables()[term] - template.firstAux();
                    if (aux >= 0 && derived.get(aux)) {
                        parents[root(parents, row)] = root(parents, rowOf[aux]);
                    } else if (aux >= 0 && unseen.get(aux)) {
                        unseen.clear(aux);
                        fresh++;
                        target = term;
                    }
                }
            }
            boolean derives = fresh == 1 && isSign(coefficients.get(template.c().coefficients()[target]));
            if (derives) {
                int aux = template.c().variables()[target] - template.firstAux();
                derived.set(aux);
                rowOf[aux] = row;
            }
            steps.add(new Step(row, derives ? target : -1));
        }
        Map<Integer, List<Step>> chains = steps.stream()
                .collect(Collectors.groupingBy(step -> root(parents, step.row), TreeMap::new, Collectors.toList()));
        return new Derivation(derived, List.copyOf(chains.values()));
    }

    private static boolean isSign(Fr coefficient) {
        return coefficient.square().equals(Fr.ONE);
    }

    /** Of a union-find forest over the rows, whose paths it halves. */
    private static int root(int[] parents, int row) {
        int at = row;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }
}
