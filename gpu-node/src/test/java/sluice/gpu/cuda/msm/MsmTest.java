package sluice.gpu.cuda.msm;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.gpu.cuda.Cards;
import sluice.gpu.cuda.OnCard;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Residency;
import sluice.gpu.cuda.memory.Subset;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;

/** Bases are known multiples of the generator, so that blst gives each expected sum by one multiplication. */
class MsmTest {
    private static final Windows NARROW = new Windows(51);

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {26, 32, 37, 51, 64})
    void anyWindowsGiveTheSum(int count) {
        check(Cards.any(), Curve.G1, new Windows(count), Cards.TINY, randoms(200), randoms(200));
    }

    @ParameterizedTest
    @EnumSource
    void extremeScalars(Curve curve) {
        Fr half = Fr.of(2).inverse();
        Fr bias = NARROW.bias();
        List<Fr> scalars = List.of(
                Fr.ZERO,
                Fr.ONE,
                Fr.of(-1),
                half,
                half.negate(),
                bias,
                bias.negate(),
                bias.add(Fr.ONE).negate());
        check(Cards.any(), curve, NARROW, Cards.TINY, randoms(scalars.size()), scalars);
    }

    @ParameterizedTest
    @EnumSource
    void equalOppositeAndIdentityPoints(Curve curve) {
        Fr k = Fr.random(random);
        List<Fr> choices = List.of(k, k.negate(), Fr.ZERO, k.add(k));
        List<Fr> scalars = randoms(2);
        check(
                Cards.any(),
                curve,
                NARROW,
                Cards.TINY,
                list(150, _ -> choices.get(random.nextInt(4))),
                list(150, _ -> scalars.get(random.nextInt(2))));
    }

    /** With 60 scalars there are more groups than places for them, and some groups' bases cancel. */
    @ParameterizedTest
    @ValueSource(ints = {12, 60})
    void scalarsThatRepeat(int distinct) {
        List<Fr> scalars = randoms(distinct);
        Fr k = Fr.random(random);
        List<Fr> logs = List.of(k, k.negate(), Fr.random(random));
        check(
                Cards.any(),
                Curve.G1,
                NARROW,
                Cards.TINY,
                list(250, _ -> logs.get(random.nextInt(3))),
                list(250, _ -> scalars.get(random.nextInt(distinct))));
    }

    @Test
    void allZeroScalarsGiveTheIdentity() {
        check(Cards.any(), Curve.G1, NARROW, Cards.TINY, randoms(70), Collections.nCopies(70, Fr.ZERO));
    }

    @Test
    void oneBucketHoldsEverything() {
        List<Fr> few = randoms(50);
        List<Fr> logs = list(5000, _ -> few.get(random.nextInt(50)));
        check(Cards.any(), Curve.G1, NARROW, Granularity.STANDARD, logs, Collections.nCopies(5000, Fr.of(3)));
    }

    @ParameterizedTest
    @CsvSource({"G1, 12, false", "G1, 16, false", "G2, 17, false", "G1, 16, true", "G2, 20, true"})
    void manyBasesOnACard(Curve curve, int windows, boolean oneScalar) {
        CudaDevice device = Cards.real();
        int size = 1 << 19;
        List<Fr> few = randoms(3000);
        List<Fr> scalars = oneScalar
                ? Collections.nCopies(size, few.getFirst())
                : list(size, i -> i % 3 == 0 ? few.get(random.nextInt(3000)) : Fr.random(random));
        check(
                device,
                curve,
                new Windows(windows),
                Granularity.STANDARD,
                list(size, _ -> few.get(random.nextInt(3000))),
                scalars);
    }

    private List<Fr> randoms(int count) {
        return list(count, _ -> Fr.random(random));
    }

    private static List<Fr> list(int count, IntFunction<Fr> element) {
        return IntStream.range(0, count).mapToObj(element).toList();
    }

    /** The variables that have the bases are spread out, with gaps at the start, in the middle and at the end. */
    private void check(
            CudaDevice device, Curve curve, Windows windows, Granularity sizes, List<Fr> logs, List<Fr> scalars) {
        List<Fr> variables = new ArrayList<>();
        BitSet selected = new BitSet();
        Fr expected = Fr.ZERO;
        for (int i = 0; i < scalars.size(); i++) {
            variables.addAll(Collections.nCopies(i % 500 == 0 ? 130 : random.nextInt(2), Fr.of(5)));
            selected.set(variables.size());
            variables.add(scalars.get(i));
            expected = expected.add(scalars.get(i).multiply(logs.get(i)));
        }
        variables.addAll(Collections.nCopies(70, Fr.of(5)));
        BaseSet set = new BaseSet(curve, new Subset(selected, variables.size()), sizes.chunkBytes());
        try (OnCard card = OnCard.open(device)) {
            Residency residency = Residency.within(List.of(set), set.bytes(logs.size()) - 1);
            Bases bases = new Bases(
                    card.gpu(),
                    card.heap(),
                    card.owner(),
                    residency,
                    _ -> UUID.randomUUID().toString(),
                    Slices.NONE);
            bases.store(set, 0, logs.size(), card.upload(multiples(card, curve, logs)));
            for (boolean mergesTwins : new boolean[] {false, true}) {
                Msm sum = card.layOut(
                        (tables, scratch) -> new Msm(card.gpu(), tables, scratch, set, windows, sizes, mergesTwins));
                assertThat(sum.sum(bases, card.upload(variables), 0, Slices.NONE)
                                .join())
                        .isEqualTo(Point.generator(curve).multiply(expected));
            }
        }
    }

    private static MemorySegment multiples(OnCard card, Curve curve, List<Fr> logs) {
        MemorySegment points = card.owner().hostMemory((long) logs.size() * curve.pointBytes());
        Map<Fr, Point> known = new HashMap<>();
        for (int i = 0; i < logs.size(); i++) {
            known.computeIfAbsent(logs.get(i), log -> Point.generator(curve).multiply(log))
                    .writeDecoded(points, (long) i * curve.pointBytes());
        }
        return points;
    }
}
