package sluice.filecoin.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import sluice.groth16.field.Fr;

class AccumulatorTest {
    private static final BigInteger P = Fr.MODULUS;
    private static final int R_BITS = Limbs.COUNT * Limbs.BITS;

    private final SplittableRandom random = new SplittableRandom(3);

    @Test
    void sumsOfProductsAreRightUpToTheStatedBounds() {
        Accumulator sum = new Accumulator();
        for (int trial = 0; trial < 2000; trial++) {
            long[] addend = limbs(3);
            sum.addToResult(addend, 0);
            BigInteger expected = number(addend).shiftLeft(R_BITS);
            for (int term = random.nextInt(17); term > 0; term--) {
                long[] a = limbs(3);
                long[] b = limbs(0);
                sum.addProduct(a, 0, b, 0);
                expected = expected.add(number(a).multiply(number(b)));
            }
            long[] result = new long[Limbs.COUNT];
            sum.reduceInto(result, 0);

            BigInteger excess = number(result).shiftLeft(R_BITS).subtract(expected);
            assertThat(excess.mod(P)).isZero();
            assertThat(excess).isBetween(BigInteger.ZERO, P.shiftLeft(R_BITS));
        }
    }

    @Test
    void valuesAroundMultiplesOfTheModulusBecomeCanonical() {
        for (int multiple = 1; multiple <= 3; multiple++) {
            for (int offset = -2; offset <= 2; offset++) {
                long[] limbs = new long[Limbs.COUNT];
                Limbs.store(
                        limbs,
                        0,
                        multiple * Limbs.P0 + offset,
                        multiple * Limbs.P1,
                        multiple * Limbs.P2,
                        multiple * Limbs.P3,
                        multiple * Limbs.P4);
                Limbs.makeCanonical(limbs, 0);
                assertThat(limbs).isEqualTo(Limbs.of(List.of(Fr.of(offset))));

                long[] words = new long[Limbs.WORDS];
                Limbs.toWords(limbs, 0, words, 0);
                assertThat(Limbs.fromWords(words, 0)).isEqualTo(Fr.of(offset));
            }
        }
    }

    /** Limbs that are often empty or full, since those are where carries go wrong. */
    private long[] limbs(int extraTopBits) {
        long[] limbs = new long[Limbs.COUNT];
        for (int i = 0; i < limbs.length; i++) {
            long full = (1L << (Limbs.BITS + (i == limbs.length - 1 ? extraTopBits : 0))) - 1;
            limbs[i] = switch (random.nextInt(4)) {
                case 0 -> 0;
                case 1 -> random.nextLong(full);
                default -> full;
            };
        }
        return limbs;
    }

    private static BigInteger number(long[] limbs) {
        BigInteger number = BigInteger.ZERO;
        for (int i = limbs.length - 1; i >= 0; i--) {
            number = number.shiftLeft(Limbs.BITS).add(BigInteger.valueOf(limbs[i]));
        }
        return number;
    }
}
