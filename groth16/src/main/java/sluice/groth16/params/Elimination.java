package sluice.groth16.params;

import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/**
 * The variables that a prepared file does without in sections l and a. A row sum·1 = v makes v a linear function of
 * others, so v's point can be shared out among theirs beforehand. Poseidon has such a row for every S-box.
 */
public final class Elimination {
    private final Shape shape;
    /** For each row, the template's aux variable that it eliminates, or -1. */
    private final IdentityHashMap<Template, int[]> targets = new IdentityHashMap<>();

    private final BitSet eliminated = new BitSet();

    private Elimination(Shape shape) {
        this.shape = shape;
    }

    static Elimination none(Shape shape) {
        return new Elimination(shape);
    }

    public static Elimination of(Shape shape) {
        var all = new Elimination(shape);
        if (paysFor(shape)) {
            shape.templates().forEach(all::add);
        }
        return all;
    }

    /** Not if most variables are bits, since the file would then grow by a section for next to no gain. */
    public static boolean paysFor(Shape shape) {
        return shape.scalarAux() > shape.aux() / 2;
    }

    public boolean isEmpty() {
        return eliminated.isEmpty();
    }

    /** The aux variable that a placement's row eliminates, or -1. */
    public int target(Placement placement, int row) {
        int[] own = targets.get(placement.template());
        return own == null || own[row] < 0 ? -1 : placement.firstAux() + own[row];
    }

    /** Among the aux variables. Do not change them. */
    public BitSet eliminated() {
        return eliminated;
    }

    /** Those of some aux variables that are left. */
    public BitSet kept(BitSet aux) {
        BitSet kept = (BitSet) aux.clone();
        kept.andNot(eliminated);
        return kept;
    }

    /** No eliminated variable occurs in the sum for another, so one round of sharing out is enough. */
    private void add(Template template) {
        BitSet ones = shape.importsOfOne(template);
        Matrix a = template.a();
        var gone = new BitSet();
        var summed = new BitSet();
        int[] own = new int[template.rows()];
        for (int row = 0; row < own.length; row++) {
            int one = onlyVariable(template.b(), row);
            int target = onlyVariable(template.c(), row);
            int aux = target - template.firstAux();
            boolean eliminates = one >= 0
                    && ones.get(one)
                    && aux >= 0
                    && template.scalarAux().get(aux)
                    && !gone.get(target)
                    && !summed.get(target)
                    && variables(a, row)
                            .allMatch(term -> term != target
                                    && !gone.get(term)
                                    && (term >= template.imports() || ones.get(term)));
            own[row] = eliminates ? aux : -1;
            if (eliminates) {
                gone.set(target);
                variables(a, row).forEach(summed::set);
            }
        }
        targets.put(template, own);
        int[] all = IntStream.of(own).filter(aux -> aux >= 0).toArray();
        for (Placement placement : shape.placementsOf(template)) {
            for (int aux : all) {
                eliminated.set(placement.firstAux() + aux);
            }
        }
    }

    private static IntStream variables(Matrix side, int row) {
        return Arrays.stream(side.variables(), side.rowStarts()[row], side.rowStarts()[row + 1]);
    }

    /** The variable of a side that has one term, with the coefficient 1, or else -1. */
    private int onlyVariable(Matrix side, int row) {
        int term = side.rowStarts()[row];
        boolean single = side.terms(row) == 1
                && shape.coefficients().get(side.coefficients()[term]).equals(Fr.ONE);
        return single ? side.variables()[term] : -1;
    }
}
