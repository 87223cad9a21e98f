package sluice.groth16.curve;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The two groups of BLS12-381. A point is <em>encoded</em> as parameter files hold it: uncompressed, big-endian, with
 * three flags on top. It is <em>decoded</em> as blst's affine form, of the same size: x then y, each in little-endian
 * Montgomery form (c0 before c1 in G2), and all zero for infinity.
 */
public enum Curve {
    G1(96),
    G2(192);

    static final int COMPRESSED_FLAG = 0x80;
    static final int FLAGS = 0xe0;

    private final int pointBytes;

    Curve(int pointBytes) {
        this.pointBytes = pointBytes;
    }

    /** The size of an encoded or decoded point. */
    public int pointBytes() {
        return pointBytes;
    }

    public int compressedBytes() {
        return pointBytes / 2;
    }

    /**
     * Decodes points in place, off the heap, up to the first that is infinity or off the curve. Subgroups are not
     * checked: that costs 200 times more, and the finished proof is checked for it.
     *
     * @return the index of that point, or -1 if all are good
     */
    public long decodeAll(MemorySegment points) {
        CurveFunctions blst = functions();
        for (long offset = 0; offset < points.byteSize(); offset += pointBytes) {
            long address = points.address() + offset;
            if ((points.get(ValueLayout.JAVA_BYTE, offset) & FLAGS) != 0
                    || blst.deserializeFails().test(address, address)) {
                return offset / pointBytes;
            }
        }
        return -1;
    }

    /** The size of a point in Jacobian coordinates, which is how blst returns sums. */
    public int jacobianBytes() {
        return pointBytes / 2 * 3;
    }

    CurveFunctions functions() {
        return this == G1 ? CurveFunctions.G1 : CurveFunctions.G2;
    }
}
