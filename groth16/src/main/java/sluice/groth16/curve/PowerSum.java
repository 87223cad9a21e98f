package sluice.groth16.curve;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** The last step of a sum that a device computed: a few hundred points, each times a power of two. */
public final class PowerSum {
    private PowerSum() {}

    /**
     * The sum of point i times 2^exponents[i], by Horner's rule. The points are in blst's Jacobian coordinates.
     *
     * @return empty if a point is not on the curve
     */
    public static Optional<Point> of(Curve curve, byte[] points, int[] exponents) {
        CurveFunctions blst = curve.functions();
        try (Arena arena = Arena.ofConfined()) {
            long first = arena.allocate(points.length, Long.BYTES)
                    .copyFrom(MemorySegment.ofArray(points))
                    .address();
            int[] falling = IntStream.range(0, exponents.length)
                    .boxed()
                    .sorted(Comparator.comparingInt(i -> -exponents[i]))
                    .mapToInt(i -> i)
                    .toArray();
            for (int i : falling) {
                long point = first + (long) i * curve.jacobianBytes();
                if (!blst.onCurve().test(point)) {
                    return Optional.empty();
                }
            }
            return Optional.of(Point.computed(curve, sum -> {
                for (int at = 0; at < falling.length; at++) {
                    blst.add().call(sum, sum, first + (long) falling[at] * curve.jacobianBytes());
                    int next = at + 1 < falling.length ? exponents[falling[at + 1]] : 0;
                    for (int power = exponents[falling[at]]; power > next; power--) {
                        blst.twice().call(sum, sum);
                    }
                }
            }));
        }
    }
}
