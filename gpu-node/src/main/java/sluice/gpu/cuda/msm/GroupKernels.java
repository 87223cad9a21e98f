package sluice.gpu.cuda.msm;

import sluice.gpu.cuda.driver.Gpu;
import sluice.groth16.curve.Curve;

/** What differs between the kernels of the two groups. */
public final class GroupKernels {
    private static final int LEAST_POINTS_PER_INVERSION = 8;

    /** About two warps for each scheduler of a large card. More would only make more inversions. */
    private static final int MOST_INVERSIONS = 1 << 15;

    private GroupKernels() {}

    public static String of(Curve curve, String name) {
        return (curve == Curve.G1 ? "g1_" : "g2_") + name;
    }

    /** From many points in XYZZ coordinates to the bytes of a parameter file. */
    public static void encode(Gpu gpu, Curve curve, long points, long count, long target) {
        gpu.launch(of(curve, "encode_points"), inversions(count), points, count, target);
    }

    /** From many points in XYZZ coordinates to bases. */
    static void normalize(Gpu gpu, Curve curve, long points, long count, long target) {
        gpu.launch(of(curve, "normalize_points"), inversions(count), points, count, target);
    }

    /** The size of so many points in XYZZ coordinates. */
    public static long xyzzBytes(Curve curve, long points) {
        return 2 * points * curve.pointBytes();
    }

    private static long inversions(long points) {
        return Math.min(MOST_INVERSIONS, Math.ceilDiv(points, LEAST_POINTS_PER_INVERSION));
    }
}
