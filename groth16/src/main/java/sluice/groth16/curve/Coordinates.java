package sluice.groth16.curve;

import sluice.groth16.blst.Blst;
import sluice.groth16.blst.NativeFunction;

/**
 * Arithmetic on a curve's coordinates, by address, with the result first. It branches between constant functions
 * because those calls are inlined, and calls through a field are not.
 */
record Coordinates(Curve curve) {
    private static final NativeFunction FP_SUBTRACT = Blst.brief("fp_sub", 3);
    private static final NativeFunction FP_MULTIPLY = Blst.brief("fp_mul", 3);
    private static final NativeFunction FP_NEGATE = Blst.brief("fp_cneg", 3);
    private static final NativeFunction FP_INVERT = Blst.procedure("fp_inverse", 2);
    private static final NativeFunction FP2_SUBTRACT = Blst.brief("fp2_sub", 3);
    private static final NativeFunction FP2_MULTIPLY = Blst.brief("fp2_mul", 3);
    private static final NativeFunction FP2_NEGATE = Blst.brief("fp2_cneg", 3);
    private static final NativeFunction FP2_INVERT = Blst.procedure("fp2_inverse", 2);

    void subtract(long result, long x, long y) {
        if (curve == Curve.G1) {
            FP_SUBTRACT.call(result, x, y);
        } else {
            FP2_SUBTRACT.call(result, x, y);
        }
    }

    void multiply(long result, long x, long y) {
        if (curve == Curve.G1) {
            FP_MULTIPLY.call(result, x, y);
        } else {
            FP2_MULTIPLY.call(result, x, y);
        }
    }

    /** Copies x, negated if asked. */
    void copy(long result, long x, boolean negated) {
        if (curve == Curve.G1) {
            FP_NEGATE.call(result, x, negated ? 1 : 0);
        } else {
            FP2_NEGATE.call(result, x, negated ? 1 : 0);
        }
    }

    void invert(long result, long x) {
        (curve == Curve.G1 ? FP_INVERT : FP2_INVERT).call(result, x);
    }
}
