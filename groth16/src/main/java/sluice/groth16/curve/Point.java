package sluice.groth16.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import sluice.groth16.blst.NativeFunction;
import sluice.groth16.field.Fr;

/** An immutable point on one of the curves. Each operation costs an inversion, so bulk work uses {@link PointSum}. */
public final class Point {
    private final Curve curve;
    private final byte[] decoded;

    private Point(Curve curve, MemorySegment decoded) {
        this.curve = curve;
        this.decoded = decoded.toArray(JAVA_BYTE);
    }

    public static Point infinity(Curve curve) {
        return new Point(curve, MemorySegment.ofArray(new byte[curve.pointBytes()]));
    }

    public static Point generator(Curve curve) {
        long address = curve.functions().generator().get();
        return new Point(curve, MemorySegment.ofAddress(address).reinterpret(curve.pointBytes()));
    }

    /** Reads the uncompressed form. Empty unless it is infinity or a point of the prime-order subgroup. */
    public static Optional<Point> decode(Curve curve, byte[] bytes) {
        boolean wellFormed = bytes.length == curve.pointBytes() && (bytes[0] & Curve.COMPRESSED_FLAG) == 0;
        return wellFormed ? deserialize(curve, bytes) : Optional.empty();
    }

    /** As {@link #decode}, for the compressed form. */
    public static Optional<Point> decompress(Curve curve, byte[] bytes) {
        boolean wellFormed = bytes.length == curve.compressedBytes() && (bytes[0] & Curve.COMPRESSED_FLAG) != 0;
        return wellFormed ? deserialize(curve, bytes) : Optional.empty();
    }

    public Curve curve() {
        return curve;
    }

    public boolean isInfinity() {
        return Arrays.equals(decoded, new byte[decoded.length]);
    }

    public Point add(Point other) {
        if (other.curve != curve) {
            throw new IllegalArgumentException("cannot add a point of " + other.curve + " to one of " + curve);
        }
        try (Arena arena = Arena.ofConfined()) {
            long addend = other.copyTo(arena);
            return transformed(sum -> curve.functions().addAffine().call(sum, sum, addend));
        }
    }

    /** The multiple of a point of the subgroup. blst takes the same time for every scalar. */
    public Point multiply(Fr scalar) {
        try (Arena arena = Arena.ofConfined()) {
            long bytes = arena.allocateFrom(JAVA_BYTE, scalar.toBytes()).address();
            return transformed(product -> curve.functions().multiply().call(product, product, bytes, Fr.BITS));
        }
    }

    /** The uncompressed form. */
    public byte[] encode() {
        return serialize(curve.functions().serialize(), curve.pointBytes());
    }

    public byte[] compress() {
        return serialize(curve.functions().compress(), curve.compressedBytes());
    }

    /** Writes the {@linkplain Curve decoded} form. */
    public void writeDecoded(MemorySegment target, long offset) {
        MemorySegment.copy(decoded, 0, target, JAVA_BYTE, offset, decoded.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Point that && Arrays.equals(decoded, that.decoded);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(decoded);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(compress());
    }

    /** The point that the computation leaves, in Jacobian coordinates, at the address that it is given. */
    static Point computed(Curve curve, LongConsumer computation) {
        try (Arena arena = Arena.ofConfined()) {
            long jacobian = arena.allocate(curve.jacobianBytes(), Long.BYTES).address();
            MemorySegment affine = arena.allocate(curve.pointBytes(), Long.BYTES);
            computation.accept(jacobian);
            curve.functions().toAffine().call(affine.address(), jacobian);
            return new Point(curve, affine);
        }
    }

    /** This times 2^count. Unlike {@link #multiply}, it is right outside the subgroup too. */
    Point doubled(int count) {
        return transformed(point -> {
            for (int i = 0; i < count; i++) {
                curve.functions().twice().call(point, point);
            }
        });
    }

    /** The address of a decoded copy. */
    long copyTo(Arena arena) {
        MemorySegment copy = arena.allocate(decoded.length, Long.BYTES);
        writeDecoded(copy, 0);
        return copy.address();
    }

    private Point transformed(LongConsumer inPlace) {
        try (Arena arena = Arena.ofConfined()) {
            return computed(curve, jacobian -> {
                curve.functions().fromAffine().call(jacobian, copyTo(arena));
                inPlace.accept(jacobian);
            });
        }
    }

    private byte[] serialize(NativeFunction function, int size) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(size);
            function.call(bytes.address(), copyTo(arena));
            return bytes.toArray(JAVA_BYTE);
        }
    }

    private static Optional<Point> deserialize(Curve curve, byte[] bytes) {
        CurveFunctions blst = curve.functions();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment point = arena.allocate(curve.pointBytes(), Long.BYTES);
            long source = arena.allocateFrom(JAVA_BYTE, bytes).address();
            boolean valid = !blst.deserializeFails().test(point.address(), source)
                    && blst.inSubgroup().test(point.address());
            return valid ? Optional.of(new Point(curve, point)) : Optional.empty();
        }
    }
}
