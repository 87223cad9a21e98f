package sluice.groth16.sample;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;
import sluice.groth16.shape.Witness;
import sluice.groth16.shape.WitnessLayout;

/**
 * Random satisfiable circuits, for testing provers and devices. Like Filecoin's, each is a header and then copies of one
 * template. A copy imports bits and scalars from anywhere before it, in no order. Some variables occur in neither A nor
 * B. The same seeds give the same circuit and witness on any JVM.
 */
public final class SampleCircuits {
    private static final int MOST_IMPORTS = 4;

    private SampleCircuits() {}

    /**
     * What to make. The circuit has {@code (copies + 1) * aux} aux variables, and as many rows plus two a placement.
     *
     * @param inputs of the whole circuit, ONE included
     * @param aux of each placement
     * @param copies of the template, after the header
     * @param scalarShare the chance that an aux variable is a full field element: 0 for only bits, 1 for none
     * @param longRow the terms in each placement's two long rows, if it has so many variables
     * @param inputsInB whether inputs other than ONE occur in B
     */
    public record Spec(int inputs, int aux, int copies, double scalarShare, int longRow, boolean inputsInB) {
        /** A mix of everything, in a domain of 2^8. */
        public static final Spec SMALL = new Spec(6, 50, 3, 0.3, 40, true);

        /** A mix of everything that nearly fills a domain of at least 2^6. */
        public static Spec filling(int logDomain) {
            return new Spec(6, (1 << logDomain) / 4 - 5, 3, 0.1, 300, true);
        }
    }

    /** A circuit, and any number of witnesses for it. */
    public record Sample(Shape shape) {
        /** A satisfying witness, in memory off the heap that the garbage collector frees. */
        public Witness witness(long seed) {
            return new Solver(shape, new Random(seed)).solve();
        }
    }

    public static Sample generate(Spec spec, long seed) {
        Random random = new Random(seed);
        List<Fr> coefficients = SampleTemplate.coefficients(random);
        int inputsPerCopy = (spec.inputs() - 1) / (spec.copies() + 1);
        int headerInputs = spec.inputs() - 1 - inputsPerCopy * spec.copies();
        Template header = new SampleTemplate(spec, 0, 0, headerInputs, random).build();
        int headerScalars = header.scalarAux().cardinality();
        int bitImports = Math.min(MOST_IMPORTS, header.aux() - headerScalars);
        int scalarImports = Math.min(MOST_IMPORTS, headerScalars + (spec.inputsInB() ? headerInputs : 0));
        Template body = new SampleTemplate(spec, bitImports, scalarImports, inputsPerCopy, random).build();

        List<Shape.Copy> copies = new ArrayList<>(List.of(new Shape.Copy(header, new int[] {Shape.ONE})));
        for (int copy = 0; copy < spec.copies(); copy++) {
            Shape before = new Shape(coefficients, copies);
            Set<Integer> imports = new LinkedHashSet<>();
            while (imports.size() < bitImports + scalarImports) {
                int variable = random.nextInt(before.aux() + before.inputs()) - before.inputs();
                boolean allowed = variable >= 0 || (variable != Shape.ONE && spec.inputsInB());
                if (allowed && isBit(before, variable) == (imports.size() < bitImports)) {
                    imports.add(variable);
                }
            }
            imports.add(Shape.ONE);
            copies.add(new Shape.Copy(body, imports.stream().mapToInt(v -> v).toArray()));
        }
        return new Sample(new Shape(coefficients, copies));
    }

    private static boolean isBit(Shape shape, int variable) {
        if (variable < 0) {
            return false;
        }
        Placement owner = shape.placements().get(shape.placementOfVariable(variable));
        return !owner.template().scalarAux().get(variable - owner.firstAux());
    }

    /** Finds each aux variable from its own row, which is either a·b = itself + others, or says that it is a bit. */
    private static final class Solver {
        private final Shape shape;
        private final Random random;
        private final Fr[] values;
        private final List<Fr> scalars = new ArrayList<>(List.of(Fr.ONE));
        private final BitSet ones = new BitSet();

        Solver(Shape shape, Random random) {
            this.shape = shape;
            this.random = random;
            this.values = new Fr[shape.inputs() + shape.aux()];
            Arrays.fill(values, Fr.ZERO);
        }

        Witness solve() {
            while (scalars.size() < shape.inputs()) {
                scalars.add(Fr.random(random));
            }
            for (int input = 0; input < shape.inputs(); input++) {
                values[shape.inputs() + ~input] = scalars.get(input);
            }
            for (Placement placement : shape.placements()) {
                for (int aux = 0; aux < placement.template().aux(); aux++) {
                    assign(placement, aux);
                }
            }
            return pack();
        }

        private void assign(Placement placement, int aux) {
            Template template = placement.template();
            boolean free = template.c().rowStarts()[aux] == template.c().rowStarts()[aux + 1];
            Fr value = free
                    ? Fr.of(random.nextInt(2))
                    : sum(placement, template.a(), aux)
                            .multiply(sum(placement, template.b(), aux))
                            .subtract(sum(placement, template.c(), aux));
            int variable = placement.firstAux() + aux;
            if (template.scalarAux().get(aux)) {
                scalars.add(value);
                values[shape.inputs() + variable] = value;
            } else if (!value.isZero()) {
                ones.set(variable);
                values[shape.inputs() + variable] = Fr.ONE;
            }
        }

        private Fr sum(Placement placement, Matrix matrix, int row) {
            Fr sum = Fr.ZERO;
            for (int term = matrix.rowStarts()[row]; term < matrix.rowStarts()[row + 1]; term++) {
                Fr value = values[shape.inputs() + placement.variable(matrix.variables()[term])];
                sum = sum.add(value.multiply(shape.coefficients().get(matrix.coefficients()[term])));
            }
            return sum;
        }

        private Witness pack() {
            WitnessLayout layout = shape.witnessLayout();
            MemorySegment bytes = Arena.ofAuto().allocate(layout.bytes(), Long.BYTES);
            for (int i = 0; i < scalars.size(); i++) {
                scalars.get(i).write(bytes, (long) i * Fr.BYTES);
            }
            byte[] bitmap = ones.toByteArray();
            MemorySegment.copy(bitmap, 0, bytes, ValueLayout.JAVA_BYTE, layout.bitmapOffset(), bitmap.length);
            return new Witness(layout, bytes);
        }
    }
}
