package sluice.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.gpu.cuda.Transforms.Coset;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;

class TransformsTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 9, 10, 11, 14})
    void agreeWithHornersRule(int log) {
        check(Cards.any(), log, Cards.TINY);
        check(Cards.any(), log, Sizes.STANDARD);
    }

    @ParameterizedTest
    @ValueSource(ints = {19, 20})
    void agreeWithHornersRuleInThreePassesOnACard(int log) {
        check(Cards.real(), log, Sizes.STANDARD);
    }

    private static void check(CudaDevice device, int log, Sizes sizes) {
        Random random = new Random(log);
        Domain domain = new Domain(log);
        int size = 1 << log;
        List<Fr> coefficients = Stream.iterate(
                        Fr.random(random), x -> x.square().add(Fr.ONE))
                .limit(size)
                .toList();
        try (OnCard card = OnCard.open(device)) {
            Transforms transforms = card.layOut((tables, _) -> new Transforms(card.gpu(), tables, log, sizes));
            long vector = card.upload(IntStream.range(0, size)
                    .mapToObj(i -> coefficients.get((int) domain.reverse(i)))
                    .toList());
            int[] rows = IntStream.concat(IntStream.of(0, size - 1), random.ints(4, 0, size))
                    .toArray();

            transforms.forward(vector, Slices.NONE);
            List<Fr> onDomain = card.download(vector, size);
            transforms.inverse(vector, Coset.ENTER, Slices.NONE);
            transforms.forward(vector, Slices.NONE);
            List<Fr> onCoset = card.download(vector, size);
            for (int row : rows) {
                Fr x = domain.root().pow(row);
                Fr shifted = x.multiply(new Domain(log + 1).root());
                assertThat(onDomain.get(row)).isEqualTo(evaluate(coefficients, x));
                assertThat(onCoset.get(row))
                        .isEqualTo(evaluate(coefficients, shifted).multiply(Fr.of(size)));
            }

            transforms.inverse(vector, Coset.LEAVE, Slices.NONE);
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
