package sluice.gpu.cuda.ntt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    @ValueSource(ints = {1, 2, 5, 9, 10, 11, 14})
    void agreeWithHornersRule(int log) {
        check(Cards.any(), log, Cards.TINY);
        check(Cards.any(), log, Granularity.STANDARD);
    }

    @ParameterizedTest
    @ValueSource(ints = {19, 20})
    void agreeWithHornersRuleInThreePassesOnACard(int log) {
        check(Cards.real(), log, Granularity.STANDARD);
    }

    private static void check(CudaDevice device, int log, Granularity sizes) {
        Random random = new Random(log);
        Domain domain = new Domain(log);
        int size = 1 << log;
        List<Fr> coefficients = Stream.iterate(
                        Fr.random(random), x -> x.square().add(Fr.ONE))
                .limit(size)
                .toList();
        try (OnCard card = OnCard.open(device)) {
            Ntt ntt = card.layOut((tables, _) -> new Ntt(card.gpu(), tables, log, sizes));
            long vector = card.upload(IntStream.range(0, size)
                    .mapToObj(i -> coefficients.get((int) domain.reverse(i)))
                    .toList());
            int[] rows = IntStream.concat(IntStream.of(0, size - 1), random.ints(4, 0, size))
                    .toArray();

            ntt.forward(vector, Slices.NONE);
            List<Fr> onDomain = card.download(vector, size);
            ntt.inverse(vector, Coset.ENTER, Slices.NONE);
            ntt.forward(vector, Slices.NONE);
            List<Fr> onCoset = card.download(vector, size);
            for (int row : rows) {
                Fr x = domain.root().pow(row);
                Fr shifted = x.multiply(new Domain(log + 1).root());
                assertThat(onDomain.get(row)).isEqualTo(evaluate(coefficients, x));
                assertThat(onCoset.get(row))
                        .isEqualTo(evaluate(coefficients, shifted).multiply(Fr.of(size)));
            }

            ntt.inverse(vector, Coset.LEAVE, Slices.NONE);
            List<Fr> back = card.download(vector, size);
            Fr scale = Fr.of(size).square();
            assertThat(IntStream.range(0, size)
                            .filter(i -> !back.get((int) domain.reverse(i))
                                    .equals(coefficients.get(i).multiply(scale)))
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
