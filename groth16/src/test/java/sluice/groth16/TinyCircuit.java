package sluice.groth16;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;
import sluice.groth16.shape.Witness;

/** The circuit of a few rows for which bellperson's parameters and proofs are kept. It has the terms 0·x and x - x. */
public record TinyCircuit(Shape shape, Witness witness) {
    public static final Path FOLDER = Path.of(System.getProperty("sluice.root"), "conformance/vectors/tiny");
    public static final long SEED = 1;

    public static TinyCircuit read() throws IOException {
        JsonNode json = new ObjectMapper().readTree(FOLDER.resolve("r1cs.json").toFile());
        int inputs = json.get("inputs").size();
        JsonNode aux = json.get("aux");
        List<Fr> scalars = new ArrayList<>();
        json.get("inputs").forEach(value -> scalars.add(Fr.of(value.asLong())));
        BitSet scalarAux = new BitSet();
        long bits = 0;
        for (int i = 0; i < aux.size(); i++) {
            long value = aux.get(i).asLong();
            if (value == 0 || value == 1) {
                bits |= value << i;
            } else {
                scalarAux.set(i);
                scalars.add(Fr.of(value));
            }
        }
        List<Fr> coefficients = new ArrayList<>();
        Template template = new Template(
                1,
                inputs - 1,
                aux.size(),
                scalarAux,
                matrix(json, "a", coefficients),
                matrix(json, "b", coefficients),
                matrix(json, "c", coefficients));
        Shape shape = new Shape(coefficients, List.of(new Shape.Copy(template, new int[] {Shape.ONE})));

        MemorySegment bytes =
                MemorySegment.ofArray(new byte[(int) shape.witnessLayout().bytes()]);
        for (int i = 0; i < scalars.size(); i++) {
            scalars.get(i).write(bytes, (long) i * Fr.BYTES);
        }
        bytes.set(ValueLayout.JAVA_LONG_UNALIGNED, shape.witnessLayout().bitmapOffset(), bits);
        return new TinyCircuit(shape, new Witness(shape.witnessLayout(), bytes));
    }

    private static Matrix matrix(JsonNode json, String side, List<Fr> coefficients) {
        List<Integer> starts = new ArrayList<>(List.of(0));
        List<Integer> variables = new ArrayList<>();
        List<Integer> indexes = new ArrayList<>();
        for (JsonNode row : json.get("rows")) {
            Map<Integer, Fr> merged = new LinkedHashMap<>();
            for (JsonNode term : row.get(side)) {
                int first =
                        term.get(1).asText().equals("aux") ? json.get("inputs").size() : 0;
                merged.merge(first + term.get(2).asInt(), Fr.of(term.get(0).asLong()), Fr::add);
            }
            merged.values().removeIf(Fr::isZero);
            merged.forEach((variable, coefficient) -> {
                if (!coefficients.contains(coefficient)) {
                    coefficients.add(coefficient);
                }
                variables.add(variable);
                indexes.add(coefficients.indexOf(coefficient));
            });
            starts.add(variables.size());
        }
        return new Matrix(ints(starts), ints(variables), ints(indexes));
    }

    private static int[] ints(List<Integer> values) {
        return values.stream().mapToInt(value -> value).toArray();
    }
}
