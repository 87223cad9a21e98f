package sluice.gpu.cuda;

import sluice.groth16.curve.Curve;

/** What differs between the kernels of the two groups. */
final class Kernels {
    private Kernels() {}

    static String of(Curve curve, String name) {
        return (curve == Curve.G1 ? "g1_" : "g2_") + name;
    }

    /** The size of so many points in XYZZ coordinates. */
    static long xyzzBytes(Curve curve, long points) {
        return 2 * points * curve.pointBytes();
    }
}
