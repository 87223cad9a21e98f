package sluice.filecoin.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import sluice.groth16.field.Fr;

class AccumulatorTest {
    private final SplittableRandom random = new SplittableRandom(3);

    @Test
    void sumsOfProductsEqualThoseOfTheField() {
        Accumulator sum = new Accumulator();
        for (int trial = 0; trial < 2000; trial++) {
            Fr expected = element();
            sum.add(limbs(expected), 0);
            for (int room = random.nextInt(16); room > 0; room--) {
                Fr a = element();
                Fr b = element();
                if (room > 1 && random.nextBoolean()) {
                    sum.addProduct(limbs(a), 0, limbs(b), 0);
                    room--;
                } else {
                    sum.addScaled(limbs(a), 0, Accumulator.table(List.of(b)), 0);
                }
                expected = expected.add(a.multiply(b));
            }
            assertThat(reduced(sum)).isEqualTo(limbs(expected));
        }
    }

    /** The same large term, again and again, tends to round the same way each time. */
    @Test
    void roundingIsHarmlessUpToTheStatedBound() {
        Accumulator sum = new Accumulator();
        for (int trial = 0; trial < 2000; trial++) {
            long k = Limbs.MASK - random.nextLong(1L << 40);
            Fr a = element();
            for (int term = 0; term < 64; term++) {
                sum.addMultiple(k, limbs(a), 0);
            }
            assertThat(reduced(sum)).isEqualTo(limbs(a.multiply(Fr.of(64 * k))));
        }
    }

    /** Multiples of p - 1 lie just below multiples of p, and an addend carries them across. */
    @Test
    void theQuotientIsRightUpToTheStatedBound() {
        Accumulator sum = new Accumulator();
        for (int terms = 1; terms <= 64; terms++) {
            for (int offset = -1; offset <= 1; offset++) {
                for (int term = 0; term < terms; term++) {
                    sum.addMultiple(Limbs.MASK, limbs(Fr.of(-1)), 0);
                }
                sum.add(limbs(Fr.of(terms * Limbs.MASK + offset)), 0);
                assertThat(reduced(sum)).isEqualTo(limbs(Fr.of(offset)));
            }
        }
    }

    @Test
    void valuesAroundMultiplesOfTheModulusBecomeCanonical() {
        for (int multiple = 1; multiple <= 3; multiple++) {
            for (int offset = -2; offset <= 2; offset++) {
                long[] limbs = new long[Limbs.SIZE];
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

    /** Its limbs are often empty or full, since those are where carries go wrong. */
    private Fr element() {
        BigInteger number = BigInteger.valueOf(limb(Limbs.P4 - 1));
        for (int i = 1; i < Limbs.COUNT; i++) {
            number = number.shiftLeft(Limbs.BITS).add(BigInteger.valueOf(limb(Limbs.MASK)));
        }
        return Fr.of(number);
    }

    private long limb(long full) {
        return switch (random.nextInt(4)) {
            case 0 -> 0;
            case 1 -> random.nextLong(full);
            default -> full;
        };
    }

    private static long[] limbs(Fr value) {
        return Limbs.of(List.of(value));
    }

    private static long[] reduced(Accumulator sum) {
        long[] result = new long[Limbs.SIZE];
        sum.reduceInto(result, 0);
        return result;
    }
}
