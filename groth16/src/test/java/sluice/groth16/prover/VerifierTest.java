package sluice.groth16.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.groth16.SampleProofs;
import sluice.groth16.SluiceException;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Sample;
import sluice.groth16.sample.SampleCircuits.Spec;

class VerifierTest {
    private static final BigInteger P = new BigInteger(
            "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab", 16);

    private static VerifyingKey key;
    private static Verifier verifier;
    private static List<Fr> inputs;
    private static GroupSums sums;

    @BeforeAll
    static void prove(@TempDir Path folder) {
        Sample sample = SampleCircuits.generate(Spec.SMALL, 1);
        Path params = SampleProofs.generate(sample.shape(), 1, folder);
        key = SampleProofs.keyOf(params);
        verifier = new Verifier(key);
        inputs = sample.witness(1).publicInputs();
        try (CpuBackend backend = new CpuBackend(2);
                LoadedCircuit circuit = SampleProofs.load(backend, sample.shape(), params)) {
            sums = SampleProofs.prove(circuit, sample.witness(1));
        }
    }

    @Test
    void blindingChangesEveryPointAndKeepsTheProofValid() {
        Proof plain = Proof.unblinded(sums, key).orElseThrow();
        List<Proof> proofs = List.of(
                plain,
                plain.blind(key, new Random(1)),
                verifier.finish(sums, inputs).orElseThrow(),
                verifier.finish(sums, inputs).orElseThrow());

        assertThat(proofs).allMatch(proof -> verifier.verify(Proof.parse(proof.toBytes()), inputs));
        assertThat(proofs).flatMap(Proof::a, Proof::b, Proof::c).doesNotHaveDuplicates();
        assertThat(plain.blind(key, new Random(1))).isEqualTo(proofs.get(1));
    }

    @Test
    void everyInputCounts() {
        for (int i = 0; i < inputs.size(); i++) {
            List<Fr> changed = new ArrayList<>(inputs);
            changed.set(i, inputs.get(i).add(Fr.ONE));

            assertThat(verifier.finish(sums, changed)).isEmpty();
        }
        assertThatThrownBy(() -> verifier.finish(sums, inputs.subList(1, inputs.size())))
                .hasMessage("the verifying key is for another circuit: it takes 5 public inputs, not 4");
    }

    @Test
    void aCorruptedSumIsAFailedCheck() {
        List<UnaryOperator<byte[]>> faults = List.of(
                sum -> flipped(sum, 0, 0x80),
                sum -> flipped(sum, 0, 0x40),
                sum -> flipped(sum, 60, 1),
                sum -> new byte[sum.length],
                sum -> new byte[0],
                sum -> Point.infinity(curveOf(sum)).encode(),
                sum -> Point.generator(curveOf(sum)).encode(),
                sum -> outsideTheSubgroup());
        for (UnaryOperator<byte[]> fault : faults) {
            assertThat(List.of(
                            new GroupSums(fault.apply(sums.a()), sums.b(), sums.c()),
                            new GroupSums(sums.a(), fault.apply(sums.b()), sums.c()),
                            new GroupSums(sums.a(), sums.b(), fault.apply(sums.c()))))
                    .allMatch(corrupted -> verifier.finish(corrupted, inputs).isEmpty());
        }
    }

    @Test
    void parsingRefusesWhatIsNotThreeFinitePointsOfTheSubgroups() {
        byte[] good = verifier.finish(sums, inputs).orElseThrow().toBytes();
        byte[] outside = flipped(Arrays.copyOf(outsideTheSubgroup(), 48), 0, 0x80);

        assertRefused(Arrays.copyOf(good, 191), "192 bytes, not 191");
        assertRefused(replaced(good, 0, outside), "its A");
        assertRefused(flipped(good, 100, 1), "its B");
        assertRefused(flipped(good, 48, 0x80), "its B");
        assertRefused(replaced(good, 144, Point.infinity(Curve.G1).compress()), "its C");
    }

    private static void assertRefused(byte[] proof, String cause) {
        assertThatThrownBy(() -> Proof.parse(proof))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(cause);
    }

    /** The point of y² = x³ + 4 with x = 4. */
    private static byte[] outsideTheSubgroup() {
        BigInteger y = BigInteger.valueOf(68).modPow(P.add(BigInteger.ONE).shiftRight(2), P);
        assertThat(y.pow(2).mod(P)).isEqualTo(68);
        return HexFormat.of().parseHex("%096x%096x".formatted(4, y));
    }

    private static Curve curveOf(byte[] point) {
        return point.length == Curve.G1.pointBytes() ? Curve.G1 : Curve.G2;
    }

    private static byte[] flipped(byte[] bytes, int index, int mask) {
        return replaced(bytes, index, new byte[] {(byte) (bytes[index] ^ mask)});
    }

    private static byte[] replaced(byte[] bytes, int offset, byte[] part) {
        byte[] copy = bytes.clone();
        System.arraycopy(part, 0, copy, offset, part.length);
        return copy;
    }
}
