package sluice.groth16.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.groth16.field.Fr.MODULUS;

import java.math.BigInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;

class FrTest {
    @Provide
    Arbitrary<BigInteger> values() {
        return Arbitraries.bigIntegers()
                .between(BigInteger.ZERO, MODULUS.subtract(BigInteger.ONE))
                .withDistribution(RandomDistribution.uniform());
    }

    @Property(seed = "1")
    void arithmeticAgreesWithIntegers(@ForAll("values") BigInteger a, @ForAll("values") BigInteger b) {
        assertThat(Fr.of(a).add(Fr.of(b)).toBigInteger()).isEqualTo(a.add(b).mod(MODULUS));
        assertThat(Fr.of(a).subtract(Fr.of(b)).toBigInteger())
                .isEqualTo(a.subtract(b).mod(MODULUS));
        assertThat(Fr.of(a).multiply(Fr.of(b)).toBigInteger())
                .isEqualTo(a.multiply(b).mod(MODULUS));
    }

    @Property(seed = "1", tries = 200)
    void powersAgreeWithIntegers(@ForAll("values") BigInteger a, @ForAll long signed) {
        long exponent = signed >>> 1;
        assertThat(Fr.of(a).pow(exponent).toBigInteger()).isEqualTo(a.modPow(BigInteger.valueOf(exponent), MODULUS));
    }

    @Property(seed = "1")
    void longsAreTakenWithTheirSign(@ForAll long value) {
        assertThat(Fr.of(value).toBigInteger())
                .isEqualTo(BigInteger.valueOf(value).mod(MODULUS));
    }

    @Example
    void theModulusIsNotCanonicalButItsPredecessorIs() {
        byte[] bytes = Fr.of(-1).toBytes();
        assertThat(Fr.fromBytes(bytes)).isEqualTo(Fr.ONE.negate());
        bytes[0]++;
        assertThatThrownBy(() -> Fr.fromBytes(bytes)).hasMessageContaining("canonical");
    }
}
