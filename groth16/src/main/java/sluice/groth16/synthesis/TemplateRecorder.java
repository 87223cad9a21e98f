package sluice.groth16.synthesis;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** Keeps the rows of one stretch of a circuit as a template, and drops the values. */
final class TemplateRecorder implements ConstraintSystem {
    private final Extent start;
    private final Map<Integer, Integer> imports = new HashMap<>();
    private final BitSet scalarAux = new BitSet();
    private final MatrixBuilder a;
    private final MatrixBuilder b;
    private final MatrixBuilder c;
    private final RowSink rows = this::addRow;
    private int inputs;
    private int aux;

    /** The imports start with ONE. */
    TemplateRecorder(Extent start, int[] imports, Coefficients coefficients) {
        this.start = start;
        for (int i = 0; i < imports.length; i++) {
            this.imports.put(imports[i], i);
        }
        a = new MatrixBuilder(coefficients);
        b = new MatrixBuilder(coefficients);
        c = new MatrixBuilder(coefficients);
    }

    @Override
    public int input(Fr value) {
        return ~(start.inputs() + inputs++);
    }

    @Override
    public int scalar(Fr value) {
        return leaveOut(1);
    }

    @Override
    public int scalars(long[] words) {
        return leaveOut(words.length * Long.BYTES / Fr.BYTES);
    }

    @Override
    public boolean isPartial() {
        return false;
    }

    @Override
    public int leaveOut(int count) {
        scalarAux.set(aux, aux + count);
        return allocate(count);
    }

    @Override
    public int bits(long values, int count) {
        return allocate(count);
    }

    @Override
    public void constrain(Consumer<RowSink> action) {
        action.accept(rows);
    }

    @Override
    public boolean isRecording() {
        return true;
    }

    Extent position() {
        return start.plus(1, new Extent(inputs, aux, scalarAux.cardinality()));
    }

    /** Ends the recording. */
    Template template() {
        return new Template(
                imports.size(),
                inputs,
                aux,
                scalarAux,
                a.build(this::local),
                b.build(this::local),
                c.build(this::local));
    }

    private int allocate(int count) {
        aux += count;
        return start.aux() + aux - count;
    }

    private void addRow(Sum left, Sum right, Sum result) {
        a.addRow(left);
        b.addRow(right);
        c.addRow(result);
    }

    /** The template's number for a variable of the circuit, known only once all its inputs are counted. */
    private int local(int variable) {
        if (variable >= start.aux()) {
            return imports.size() + inputs + variable - start.aux();
        }
        if (variable == Shape.ONE) {
            return 0;
        }
        if (~variable >= start.inputs()) {
            return imports.size() + ~variable - start.inputs();
        }
        Integer imported = imports.get(variable);
        if (imported == null) {
            throw new IllegalStateException("a row names variable " + variable + ", which its body does not import");
        }
        return imported;
    }
}
