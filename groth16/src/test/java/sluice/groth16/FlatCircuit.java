package sluice.groth16;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;
import sluice.groth16.shape.Witness;

/** A shape written out row by row, with the inputs and then the aux variables numbered from 0: a plain reference. */
public record FlatCircuit(Shape shape) {
    public List<SortedMap<Integer, Fr>> rows(Function<Template, Matrix> side) {
        List<SortedMap<Integer, Fr>> rows = new ArrayList<>();
        int nextInput = 1;
        int nextAux = shape.inputs();
        for (Placement placement : shape.placements()) {
            Template template = placement.template();
            List<Integer> numbers = new ArrayList<>();
            IntStream.of(placement.imports()).forEach(v -> numbers.add(v < 0 ? ~v : shape.inputs() + v));
            IntStream.range(nextInput, nextInput + template.inputs()).forEach(numbers::add);
            IntStream.range(nextAux, nextAux + template.aux()).forEach(numbers::add);
            nextInput += template.inputs();
            nextAux += template.aux();
            Matrix matrix = side.apply(template);
            for (int row = 0; row < matrix.rows(); row++) {
                SortedMap<Integer, Fr> terms = new TreeMap<>();
                for (int term = matrix.rowStarts()[row]; term < matrix.rowStarts()[row + 1]; term++) {
                    terms.put(
                            numbers.get(matrix.variables()[term]),
                            shape.coefficients().get(matrix.coefficients()[term]));
                }
                rows.add(terms);
            }
        }
        return rows;
    }

    public SortedSet<Integer> occurring(Function<Template, Matrix> side) {
        SortedSet<Integer> variables = new TreeSet<>();
        rows(side).forEach(row -> variables.addAll(row.keySet()));
        return variables;
    }

    public List<Fr> values(Witness witness) {
        List<Fr> values = new ArrayList<>();
        IntStream.range(0, shape.inputs()).mapToObj(witness::input).forEach(values::add);
        BitSet bits = BitSet.valueOf(witness.bitmap().asByteBuffer());
        long scalar = shape.inputs();
        for (Placement placement : shape.placements()) {
            for (int aux = 0; aux < placement.template().aux(); aux++) {
                values.add(
                        placement.template().scalarAux().get(aux)
                                ? Fr.read(witness.bytes(), scalar++ * Fr.BYTES)
                                : Fr.of(bits.get(values.size() - shape.inputs()) ? 1 : 0));
            }
        }
        return values;
    }

    public List<Fr> evaluate(Function<Template, Matrix> side, List<Fr> values) {
        List<Fr> sums = new ArrayList<>();
        for (Map<Integer, Fr> row : rows(side)) {
            sums.add(row.entrySet().stream()
                    .map(term -> term.getValue().multiply(values.get(term.getKey())))
                    .reduce(Fr.ZERO, Fr::add));
        }
        return sums;
    }
}
