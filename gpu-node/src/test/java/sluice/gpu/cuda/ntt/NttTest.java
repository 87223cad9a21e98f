package sluice.gpu.cuda.ntt;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.gpu.cuda.Cards;
import sluice.gpu.cuda.OnCard;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.ntt.Ntt.Coset;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;

class NttTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 8, 9, 10, 11, 14})
    void agreeWithHornersRule(int log) {
        check(Cards.any(), log, Cards.TINY);
        check(Cards.any(), log, Granularity.STANDARD);
    }

    @ParameterizedTest
    @ValueSource(ints = {19, 20})
    void agreeWithHornersRuleInThreePassesOnACard(int log) {
        check(Cards.real(), log, Granularity.STANDARD);
    }

    /** Sums that are just below a multiple of r, or are one, are the last that a top limb can tell from reduced ones. */
    @ParameterizedTest
    @ValueSource(ints = {1, 4, 9, 12})
    void valuesAtTheModulusComeOutReduced(int log) {
        List<IntFunction<Fr>> patterns = List.of(
                _ -> Fr.of(-1),
                i -> Fr.of(i % 2 == 0 ? 1 : -1),
                i -> Fr.of(i < 1 << (log - 1) ? -1 : 1),
                i -> Fr.of(i == 0 ? -1 : 0),
                i -> Fr.of(BigInteger.ONE.shiftLeft(222)).multiply(Fr.of(i % 5 < 2 ? -1 : 2)));
        for (IntFunction<Fr> pattern : patterns) {
            check(Cards.any(), log, Cards.TINY, pattern);
        }
    }

    private static void check(CudaDevice device, int log, Granularity sizes) {
        Random random = new Random(log);
        check(device, log, sizes, _ -> random.nextBoolean() ? Fr.random(random) : Fr.of(random.nextInt(-2, 3)));
    }

    /** The values go through each transform, and some rows are worked out from the coefficients. */
    private static void check(CudaDevice device, int log, Granularity sizes, IntFunction<Fr> valueAt) {
        Random random = new Random(log);
        Domain domain = new Domain(log);
        int size = 1 << log;
        Fr n = Fr.of(size);
        List<Fr> values = IntStream.range(0, size).mapToObj(valueAt).toList();
        try (OnCard card = OnCard.open(device)) {
            Ntt ntt = card.layOut((tables, _) -> new Ntt(card.gpu(), tables, log, sizes));
            Function<LongConsumer, List<Fr>> after = transform -> {
                long vector = card.upload(values);
                transform.accept(vector);
                return card.download(vector, size);
            };
            List<Fr> reversed = after.apply(vector -> ntt.inverse(vector, Coset.NONE, Slices.NONE));
            List<Fr> onCoset = after.apply(vector -> ntt.enterCoset(vector, Slices.NONE));
            List<Fr> slopes = after.apply(vector -> ntt.differentiate(vector, Slices.NONE));
            List<Fr> back = after.apply(vector -> {
                ntt.enterCoset(vector, Slices.NONE);
                ntt.inverse(vector, Coset.LEAVE, Slices.NONE);
            });

            List<Fr> coefficients = IntStream.range(0, size)
                    .mapToObj(k -> reversed.get((int) domain.reverse(k)))
                    .toList();
            List<Fr> weighed = IntStream.range(0, size)
                    .mapToObj(k -> coefficients.get(k).multiply(Fr.of(k)))
                    .toList();
            for (int row : IntStream.concat(IntStream.of(0, size - 1), random.ints(4, 0, size))
                    .toArray()) {
                Fr x = domain.root().pow(row);
                assertThat(evaluate(coefficients, x)).isEqualTo(values.get(row).multiply(n));
                assertThat(onCoset.get(row)).isEqualTo(evaluate(coefficients, x.multiply(new Domain(log + 1).root())));
                assertThat(slopes.get(row).multiply(Fr.of(1L << 32))).isEqualTo(evaluate(weighed, x));
            }
            assertThat(IntStream.range(0, size)
                            .filter(i -> !back.get(i).equals(reversed.get(i).multiply(n)))
                            .limit(5))
                    .isEmpty();
        }
    }

    private static Fr evaluate(List<Fr> coefficients, Fr x) {
        Fr value = Fr.ZERO;
        for (Fr coefficient : coefficients.reversed()) {
            value = value.multiply(x).add(coefficient);
        }
        return value;
    }
}
