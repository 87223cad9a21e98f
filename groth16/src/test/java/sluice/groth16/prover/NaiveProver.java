package sluice.groth16.prover;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import sluice.groth16.FlatCircuit;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;
import sluice.groth16.shape.Witness;

/** Groth16 with r = s = 0 by the definitions: schoolbook polynomials, and one multiplication for each base. */
final class NaiveProver {
    private final Shape shape;
    private final ParameterFile file;
    private final FlatCircuit circuit;

    NaiveProver(Shape shape, ParameterFile file) {
        this.shape = shape;
        this.file = file;
        this.circuit = new FlatCircuit(shape);
    }

    Proof prove(Witness witness) {
        List<Fr> z = circuit.values(witness);
        List<Fr> inputs = z.subList(0, shape.inputs());
        List<Fr> aValues = circuit.evaluate(Template::a, z);
        aValues.addAll(inputs);
        Fr[] a = interpolate(aValues);
        Fr[] b = interpolate(circuit.evaluate(Template::b, z));

        List<Fr> inA = new ArrayList<>(inputs);
        inA.addAll(occurring(Template::a, z, shape.inputs()));
        return new Proof(
                file.verifyingKey().alpha().add(sum(Section.A, inA)),
                file.verifyingKey().beta().add(sum(Section.B_G2, occurring(Template::b, z, 0))),
                sum(Section.L, z.subList(shape.inputs(), z.size())).add(sum(Section.H, quotient(a, b))));
    }

    /** Since a·b = c + h·(x^n - 1), and c has only n coefficients, h is the upper half of the product. */
    private static List<Fr> quotient(Fr[] a, Fr[] b) {
        Fr[] product = new Fr[2 * a.length - 1];
        Arrays.fill(product, Fr.ZERO);
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < b.length; j++) {
                product[i + j] = product[i + j].add(a[i].multiply(b[j]));
            }
        }
        return List.of(product).subList(a.length, product.length);
    }

    private Fr[] interpolate(List<Fr> values) {
        Domain domain = new Domain(shape.logDomain());
        Fr inverseRoot = domain.root().inverse();
        Fr scale = Fr.of(domain.size()).inverse();
        return IntStream.range(0, (int) domain.size())
                .mapToObj(inverseRoot::pow)
                .map(x -> values.reversed().stream()
                        .reduce(Fr.ZERO, (sum, value) -> sum.multiply(x).add(value)))
                .map(scale::multiply)
                .toArray(Fr[]::new);
    }

    private List<Fr> occurring(Function<Template, Matrix> side, List<Fr> z, int first) {
        return circuit.occurring(side).tailSet(first).stream().map(z::get).toList();
    }

    private Point sum(Section section, List<Fr> scalars) {
        if (scalars.size() != file.count(section)) {
            throw new AssertionError(
                    scalars.size() + " scalars for the " + file.count(section) + " bases of " + section);
        }
        Point sum = Point.infinity(section.curve());
        byte[] base = new byte[section.pointBytes()];
        for (int i = 0; i < scalars.size(); i++) {
            file.read(section, i, MemorySegment.ofArray(base));
            sum = sum.add(Point.decode(section.curve(), base).orElseThrow().multiply(scalars.get(i)));
        }
        return sum;
    }
}
