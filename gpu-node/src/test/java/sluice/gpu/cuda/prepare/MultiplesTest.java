package sluice.gpu.cuda.prepare;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.gpu.cuda.Cards;
import sluice.gpu.cuda.OnCard;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;

/** multiples.cuh against blst. */
class MultiplesTest {
    private static final Fr Z_SQUARED =
            Fr.of(new BigInteger("d201000000010000", 16)).square();

    /** Small multiples of 1 and Z^2 make the running sum vanish, or meet the point that is added to it. */
    private static List<Fr> scalars(Random random) {
        List<Fr> scalars = new ArrayList<>();
        for (int small = -17; small <= 17; small++) {
            scalars.addAll(List.of(Fr.of(small), Z_SQUARED.multiply(Fr.of(small)), Z_SQUARED.add(Fr.of(small))));
        }
        Fr bias = Fr.of(new BigInteger("8".repeat(32), 16)).multiply(Z_SQUARED.add(Fr.ONE));
        scalars.addAll(List.of(bias.negate(), bias.add(Fr.ONE).negate()));
        Stream.generate(() -> Fr.random(random)).limit(40).forEach(scalars::add);
        return scalars;
    }

    @Test
    void agreeWithBlst() {
        Random random = new Random(1);
        List<Fr> scalars = scalars(random);
        int count = scalars.size();
        List<Point> points =
                new ArrayList<>(Stream.generate(() -> Point.generator(Curve.G1).multiply(Fr.random(random)))
                        .limit(count)
                        .toList());
        points.set(count - 2, Point.infinity(Curve.G1));
        try (OnCard card = OnCard.open(Cards.any())) {
            PointTile tile = card.layOut((_, scratch) -> new PointTile(card.gpu(), scratch, 8));
            MemorySegment encoded = card.owner().hostMemory((long) count * PointTile.POINT_BYTES);
            MemorySegment which = card.owner().hostMemory((long) count * Integer.BYTES);
            for (int i = 0; i < count; i++) {
                PointTile.slice(encoded, i, 1)
                        .copyFrom(MemorySegment.ofArray(points.get(i).encode()));
                which.setAtIndex(JAVA_INT, i, i);
            }
            tile.upload(0, encoded);
            tile.decode(count);
            card.gpu().launch("scale_points", count, tile.points(), count, card.upload(scalars), card.upload(which));
            tile.encode(tile.points(), count);
            tile.download(0, encoded);
            for (int i = 0; i < count; i++) {
                assertThat(PointTile.slice(encoded, i, 1).toArray(JAVA_BYTE))
                        .as("times %s", scalars.get(i))
                        .isEqualTo(points.get(i).multiply(scalars.get(i)).encode());
            }
        }
    }
}
