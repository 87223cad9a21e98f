package sluice.groth16.shape;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.bouncycastle.crypto.digests.Blake2sDigest;
import sluice.groth16.FlatCircuit;
import sluice.groth16.field.Fr;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Sample;
import sluice.groth16.sample.SampleCircuits.Spec;

/** What is computed from templates equals what the circuit gives when written out row by row. */
class ShapePropertiesTest {
    @Property(tries = 40, seed = "1")
    void densitiesAreTheVariablesThatOccur(@ForAll long seed) {
        Shape shape = sample(seed).shape();
        FlatCircuit flat = new FlatCircuit(shape);
        Densities densities = Densities.of(shape);

        assertThat(densities.inputsA().cardinality()).isEqualTo(shape.inputs());
        assertThat(numbers(shape, new BitSet(), densities.auxA()))
                .isEqualTo(List.copyOf(flat.occurring(Template::a).tailSet(shape.inputs())));
        assertThat(numbers(shape, densities.inputsB(), densities.auxB()))
                .isEqualTo(List.copyOf(flat.occurring(Template::b)));
    }

    @Property(tries = 40, seed = "2")
    void rowsHaveTheirValues(@ForAll long seed) {
        Sample sample = sample(seed);
        Shape shape = sample.shape();
        Witness witness = sample.witness(seed);
        FlatCircuit flat = new FlatCircuit(shape);
        List<Fr> values = flat.values(witness);
        Rows rows = new Rows(shape, witness);
        List<Integer> recorded = IntStream.range(0, shape.constraints()).boxed().toList();

        assertThat(recorded).map(rows::a).isEqualTo(flat.evaluate(Template::a, values));
        assertThat(recorded).map(rows::b).isEqualTo(flat.evaluate(Template::b, values));
        assertThat(recorded).map(rows::c).isEqualTo(flat.evaluate(Template::c, values));
        assertThat(IntStream.rangeClosed(0, shape.inputs()).mapToObj(i -> rows.a(shape.constraints() + i)))
                .startsWith(values.subList(0, shape.inputs()).toArray(Fr[]::new))
                .endsWith(Fr.ZERO);
        assertThat(Rows.firstUnsatisfied(shape, witness)).isEmpty();
    }

    @Property(tries = 6, seed = "3")
    void theFirstUnsatisfiedRowIsNamed(@ForAll long seed) {
        Sample sample = SampleCircuits.generate(new Spec(4, 3000, 4, 0.3, 20, true), seed);
        Witness witness = sample.witness(seed);
        long scalar = new Random(seed).nextLong(4, witness.layout().scalars());
        witness.bytes().set(ValueLayout.JAVA_LONG, scalar * Fr.BYTES, 12345);
        // A sample's row i defines its aux variable i, and no earlier row reads that.
        int expected = sample.shape().placements().stream()
                .flatMap(p -> p.template().scalarAux().stream().mapToObj(aux -> p.firstRow() + aux))
                .toList()
                .get((int) scalar - 4);

        assertThat(Rows.firstUnsatisfied(sample.shape(), witness)).hasValue(expected);
    }

    @Property(tries = 25, seed = "4")
    void theHashCoversEveryRowInSortedOrder(@ForAll long seed) {
        Shape shape = sample(seed).shape();
        FlatCircuit flat = new FlatCircuit(shape);
        List<List<SortedMap<Integer, Fr>>> sides =
                List.of(flat.rows(Template::a), flat.rows(Template::b), flat.rows(Template::c));
        ByteBuffer message = ByteBuffer.allocate(1 << 20);
        message.putLong(shape.inputs()).putLong(shape.aux()).putLong(shape.constraints());
        for (int row = 0; row < shape.constraints(); row++) {
            for (List<SortedMap<Integer, Fr>> side : sides) {
                message.putLong(side.get(row).size());
                side.get(row).forEach((variable, coefficient) -> {
                    boolean input = variable < shape.inputs();
                    message.put((byte) (input ? 'I' : 'A')).putLong(input ? variable : variable - shape.inputs());
                    message.put(HexFormat.of().parseHex("%064x".formatted(coefficient.toBigInteger())));
                });
            }
        }

        assertThat(ShapeHash.of(shape))
                .isEqualTo(HexFormat.of().formatHex(blake2s(message.array(), message.position())));
    }

    @Property(tries = 3, seed = "5")
    void blake2sAgreesWithBouncyCastleAtEveryBorder(@ForAll long seed) {
        byte[] message = new byte[40_000];
        new Random(seed).nextBytes(message);
        for (int length : new int[] {0, 1, 63, 64, 65, 128, 16_383, 16_384, 16_385, 16_448, 40_000}) {
            Blake2s hash = new Blake2s();
            for (int i = 0; i < length; i++) {
                hash.room(1).put(message[i]);
            }

            assertThat(hash.digest()).isEqualTo(blake2s(message, length));
        }
    }

    private static Sample sample(long seed) {
        Random random = new Random(seed);
        Spec spec = new Spec(
                random.nextInt(1, 80),
                random.nextInt(0, 140),
                random.nextInt(0, 5),
                random.nextInt(5) / 4.0,
                random.nextInt(100),
                random.nextBoolean());
        return SampleCircuits.generate(spec, seed);
    }

    private static List<Integer> numbers(Shape shape, BitSet inputs, BitSet aux) {
        return Stream.concat(inputs.stream().boxed(), aux.stream().mapToObj(i -> shape.inputs() + i))
                .toList();
    }

    private static byte[] blake2s(byte[] message, int length) {
        Blake2sDigest digest = new Blake2sDigest();
        digest.update(message, 0, length);
        byte[] hash = new byte[32];
        digest.doFinal(hash, 0);
        return hash;
    }
}
