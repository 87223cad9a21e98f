package sluice.groth16.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import sluice.groth16.Workers;
import sluice.groth16.field.Fr;

class CurveTest {
    private final Random random = new Random(1);

    @AutoClose
    private final Workers workers = new Workers("test", 3);

    @AutoClose
    private final Arena arena = Arena.ofShared();

    @ParameterizedTest
    @CsvSource({"G1, 1", "G1, 2", "G2, 1"})
    void theTableAgreesWithPlainMultiplication(Curve curve, int digitBytes) {
        List<Fr> scalars = scalars(600);
        MemorySegment points = arena.allocate((long) scalars.size() * curve.pointBytes());

        new GeneratorTable(curve, digitBytes, arena, workers).multiply(bytesOf(scalars), points, workers);

        List<byte[]> products = points.elements(MemoryLayout.sequenceLayout(curve.pointBytes(), JAVA_BYTE))
                .map(point -> point.toArray(JAVA_BYTE))
                .toList();
        assertThat(products)
                .containsExactlyElementsOf(scalars.stream()
                        .map(scalar -> Point.generator(curve).multiply(scalar).encode())
                        .toList());
    }

    /** The bases have known logarithms, and include repeats, opposites and infinity. Terms overflow the queues. */
    @ParameterizedTest
    @CsvSource({
        "G1, 1, 0",
        "G1, 1, 1",
        "G1, 2, 3",
        "G1, 31, 63",
        "G1, 300, 700",
        "G1, 1100, 1100",
        "G1, 17000, 17001",
        "G2, 1, 1",
        "G2, 40, 81",
        "G2, 600, 600"
    })
    void aSumIsTheMultipleOfItsLogarithm(Curve curve, int baseCount, int terms) {
        List<Fr> logarithms = List.of(Fr.of(5), Fr.of(-5), Fr.ZERO, Fr.of(10), Fr.random(random));
        List<Point> points =
                logarithms.stream().map(Point.generator(curve)::multiply).toList();
        MemorySegment bases = arena.allocate((long) baseCount * curve.pointBytes(), Long.BYTES);
        for (int base = 0; base < baseCount; base++) {
            points.get(base % 5).writeDecoded(bases, (long) base * curve.pointBytes());
        }
        List<Fr> scalars = scalars(terms);
        MemorySegment bytes = bytesOf(scalars);
        Fr expected = Fr.ZERO;
        try (PointSum sum = new PointSum(curve, bases, workers)) {
            for (int term = 0; term < terms; term++) {
                int single = random.nextInt(baseCount);
                int multiplied = random.nextInt(baseCount);
                sum.add(single);
                sum.add(multiplied, bytes, (long) term * Fr.BYTES);
                expected = expected.add(logarithms.get(single % 5))
                        .add(logarithms.get(multiplied % 5).multiply(scalars.get(term)));
            }

            assertThat(sum.total()).isEqualTo(Point.generator(curve).multiply(expected));
        }
    }

    @ParameterizedTest
    @EnumSource
    void bothFormsReadBackAndAreNotTakenForEachOther(Curve curve) {
        for (Fr scalar : scalars(12)) {
            Point point = Point.generator(curve).multiply(scalar);

            assertThat(Point.decode(curve, point.encode())).contains(point);
            assertThat(Point.decompress(curve, point.compress())).contains(point);
            assertThat(Point.decode(curve, Arrays.copyOf(point.compress(), curve.pointBytes())))
                    .isEmpty();
        }
    }

    @Test
    void thePairingIsBilinear() {
        Fr x = Fr.random(random);
        Fr y = Fr.random(random);
        Point p = Point.generator(Curve.G1);
        Point q = Point.generator(Curve.G2);
        List<Pairing> factors = List.of(
                new Pairing(p.multiply(x), q), new Pairing(p, q.multiply(y)), new Pairing(Point.infinity(Curve.G1), q));

        assertThat(new Pairing(p.multiply(x.add(y)), q).equalsProductOf(factors))
                .isTrue();
        assertThat(new Pairing(p.multiply(x), q).equalsProductOf(factors)).isFalse();
    }

    /** Those at the borders of signed digits and of the field come first, and random ones fill up. */
    private List<Fr> scalars(int count) {
        List<Fr> edges = new ArrayList<>(List.of(Fr.of(-1), Fr.ZERO, Fr.ONE, Fr.of(-2)));
        for (String pattern : List.of("8000", "7fff", "8080", "7f7f", "00ff", "ff80")) {
            edges.add(Fr.of(new BigInteger("0" + pattern.repeat(15), 16)));
        }
        for (int bit = 7; bit < Fr.BITS; bit += 8) {
            Fr power = Fr.of(2).pow(bit);
            edges.addAll(List.of(power, power.subtract(Fr.ONE), power.add(power), power.negate()));
        }
        return Stream.concat(edges.stream(), Stream.generate(() -> Fr.random(random)))
                .limit(count)
                .toList();
    }

    private MemorySegment bytesOf(List<Fr> scalars) {
        MemorySegment bytes = arena.allocate((long) scalars.size() * Fr.BYTES);
        for (int i = 0; i < scalars.size(); i++) {
            scalars.get(i).write(bytes, (long) i * Fr.BYTES);
        }
        return bytes;
    }
}
