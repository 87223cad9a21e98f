package sluice.gpu.cuda.prepare;

import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.msm.GroupKernels;
import sluice.groth16.curve.Curve;
import sluice.groth16.prover.DeviceFaultException;

/** Room on the card for some G1 points of a longer vector. They come and go encoded, and are checked as they come. */
public final class PointTile {
    public static final int POINT_BYTES = Curve.G1.pointBytes();

    private final Gpu gpu;
    private final int logSize;
    private final long encoded;
    private final long points;
    private final long firstBad;

    PointTile(Gpu gpu, Region scratch, int logSize) {
        this.gpu = gpu;
        this.logSize = logSize;
        this.encoded = scratch.take((long) POINT_BYTES << logSize);
        this.points = scratch.take(GroupKernels.xyzzBytes(Curve.G1, 1L << logSize));
        this.firstBad = scratch.take(Integer.BYTES);
    }

    /** Some consecutive points of a vector on the host. */
    static MemorySegment slice(MemorySegment vector, long first, long count) {
        return vector.asSlice(first * POINT_BYTES, count * POINT_BYTES);
    }

    int logSize() {
        return logSize;
    }

    int size() {
        return 1 << logSize;
    }

    /** The encoded points. */
    long encoded() {
        return encoded;
    }

    /** The points that kernels work on. */
    long points() {
        return points;
    }

    void upload(int first, MemorySegment source) {
        gpu.upload(Gpu.Lane.COMPUTE, encoded + (long) first * POINT_BYTES, source);
    }

    void download(int first, MemorySegment target) {
        gpu.download(target, encoded + (long) first * POINT_BYTES);
    }

    /** Decodes so many points, and returns the first that is not on the curve, if there is one. */
    OptionalInt tryDecode(int count) {
        gpu.fill(Gpu.Lane.COMPUTE, firstBad, Integer.BYTES, 0xff);
        gpu.launch("lift_points", count, encoded, count, points, firstBad);
        int bad = gpu.downloadInt(firstBad);
        return bad < 0 ? OptionalInt.empty() : OptionalInt.of(bad);
    }

    /** For points that the card itself has made. */
    void decode(int count) {
        if (tryDecode(count).isPresent()) {
            throw new DeviceFaultException("the card computed a point that is not on the curve");
        }
    }

    /** Encodes so many points from anywhere on the card. */
    void encode(long source, int count) {
        GroupKernels.encode(gpu, Curve.G1, source, count, encoded);
    }
}
