package sluice.groth16.params;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.groth16.SampleProofs;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

class PreparedGeneratorTest {
    private static final SampleCircuits.Sample SAMPLE = SampleCircuits.generate(new Spec(4, 5, 2, 0.3, 4, true), 1);
    private static final Shape SHAPE = SAMPLE.shape();
    private static final Shifts SHIFTS = LongStream.range(0, 100)
            .mapToObj(seed -> Shifts.towards(SHAPE, SAMPLE.witness(seed)))
            .filter(shifts -> shifts.sides().size() == 2)
            .findFirst()
            .orElseThrow();
    private static final Domain DOMAIN = new Domain(SHAPE.logDomain());
    private static final int SIZE = 1 << SHAPE.logDomain();
    private static final Point INFINITY = Point.infinity(Curve.G1);

    @TempDir
    private Path folder;

    /** This pins version 2: the expected bytes follow docs/formats.md term by term, from the public points. */
    @Test
    void theFileIsAsDocumented() throws IOException {
        Path params = prepare(1);
        var expected = new ByteArrayOutputStream();
        expected.write("sluice-prepared\n".getBytes(US_ASCII));
        int rows = SHAPE.constraints() + SHAPE.inputs();
        expected.write(ByteBuffer.allocate(12)
                .putInt(2)
                .putInt(rows)
                .putInt(SHAPE.inputs() + SHAPE.aux())
                .array());
        expected.write(Files.readAllBytes(params), VerifyingKey.DELTA_G1, Curve.G1.pointBytes());

        List<Point> h = points(params, Section.H);
        h.add(INFINITY);
        List<Point> g = transform(h, -1);
        Fr overSize = Fr.of(SIZE).inverse();
        List<Point> l = points(params, Section.L);
        l.addAll(0, Collections.nCopies(SHAPE.inputs(), INFINITY));
        List<Point> v = leftOut(g, Shifts.Side.B);
        fold(Template::a, v, l);
        for (int input = 0; input < SHAPE.inputs(); input++) {
            l.set(input, l.get(input).add(v.get(SHAPE.constraints() + input)));
        }
        fold(Template::b, leftOut(g, Shifts.Side.A), l);
        fold(Template::c, transform(weighed(h, overSize.square().negate()), -1), l);
        g.subList(0, rows).forEach(point -> expected.writeBytes(point.encode()));
        l.forEach(point -> expected.writeBytes(point.encode()));
        for (Template template : SHAPE.templates()) {
            for (int row = 0; row < template.rows(); row++) {
                expected.write(SHIFTS.of(template, Shifts.Side.A).applyAsInt(row));
                expected.write(SHIFTS.of(template, Shifts.Side.B).applyAsInt(row));
            }
        }

        assertThat(folder.resolve("test.prepared")).hasBinaryContent(expected.toByteArray());
    }

    @Test
    void parametersOfAnotherSeedRemoveIt() {
        prepare(1);
        SampleProofs.generate(SHAPE, 2, folder);
        assertThat(folder.resolve("test.prepared")).doesNotExist();
    }

    private Path prepare(long seed) {
        Path params = SampleProofs.generate(SHAPE, seed, folder);
        try (ParameterFile file = ParameterFile.open(params);
                CpuMultiplier multiplier = new CpuMultiplier(1)) {
            PreparedGenerator.generate(SHAPE, SHIFTS, seed, file, multiplier, _ -> {});
        }
        return params;
    }

    private static List<Point> points(Path params, Section section) {
        List<Point> points = new ArrayList<>();
        try (ParameterFile file = ParameterFile.open(params)) {
            while (points.size() < file.count(section)) {
                byte[] bytes = new byte[section.pointBytes()];
                file.read(section, points.size(), MemorySegment.ofArray(bytes));
                points.add(Point.decode(Curve.G1, bytes).orElseThrow());
            }
        }
        return points;
    }

    private static List<Point> transform(List<Point> vector, int sign) {
        return IntStream.range(0, SIZE)
                .mapToObj(i -> IntStream.range(0, SIZE)
                        .mapToObj(k -> vector.get(k).multiply(DOMAIN.root().pow(Math.floorMod(sign * i * k, SIZE))))
                        .reduce(INFINITY, Point::add))
                .toList();
    }

    private static List<Point> weighed(List<Point> vector, Fr factor) {
        return IntStream.range(0, SIZE)
                .mapToObj(k -> vector.get(k).multiply(factor.multiply(Fr.of(k))))
                .toList();
    }

    private static List<Point> leftOut(List<Point> g, Shifts.Side side) {
        byte[] shifts = SHIFTS.overDomain(side);
        List<Point> shifted = IntStream.range(0, SIZE)
                .mapToObj(row -> g.get(row).multiply(Fr.of(shifts[row])))
                .toList();
        assertThat(shifted).anyMatch(point -> !point.isInfinity());
        return transform(weighed(transform(shifted, 1), Fr.of(SIZE).inverse().pow(3)), -1);
    }

    private static void fold(Function<Template, Matrix> side, List<Point> rows, List<Point> variables) {
        for (Placement placement : SHAPE.placements()) {
            Matrix matrix = side.apply(placement.template());
            for (int row = 0; row < matrix.rows(); row++) {
                for (int term = matrix.rowStarts()[row]; term < matrix.rowStarts()[row + 1]; term++) {
                    int variable = placement.variable(matrix.variables()[term]);
                    int at = variable < 0 ? ~variable : SHAPE.inputs() + variable;
                    Fr coefficient = SHAPE.coefficients().get(matrix.coefficients()[term]);
                    variables.set(
                            at,
                            variables
                                    .get(at)
                                    .add(rows.get(placement.firstRow() + row).multiply(coefficient)));
                }
            }
        }
    }
}
