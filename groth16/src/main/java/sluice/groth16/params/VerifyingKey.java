package sluice.groth16.params;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import sluice.groth16.SluiceException;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;

/** A {@code .vk} file, or the same bytes at the head of a parameter file. Every point is in its subgroup and finite. */
public final class VerifyingKey {
    static final int ALPHA_G1 = 0;
    static final int BETA_G1 = 96;
    static final int BETA_G2 = 192;
    static final int GAMMA_G2 = 384;
    static final int DELTA_G1 = 576;
    static final int DELTA_G2 = 672;
    static final int INPUT_COUNT = 864;
    static final int INPUT_BASES = 868;

    /** Forty times WindowPoSt's inputs. It keeps a file of another kind from being read whole. */
    static final int MOST_INPUTS = 1 << 20;

    private static final int ID_BYTES = 8;

    private final byte[] bytes;
    private final Point alpha;
    private final Point beta;
    private final Point gamma;
    private final Point delta;
    private final List<Point> inputBases;

    private VerifyingKey(byte[] bytes, String source) {
        long inputs = bytes.length < INPUT_BASES
                ? 0
                : Integer.toUnsignedLong(ByteBuffer.wrap(bytes).getInt(INPUT_COUNT));
        if (inputs == 0 || bytes.length != size(inputs)) {
            throw new SluiceException(source + " is truncated or is not a verifying key: its length does not fit its"
                    + " count of inputs");
        }
        this.bytes = bytes;
        this.alpha = point(bytes, ALPHA_G1, Curve.G1, source);
        this.beta = point(bytes, BETA_G2, Curve.G2, source);
        this.gamma = point(bytes, GAMMA_G2, Curve.G2, source);
        this.delta = point(bytes, DELTA_G2, Curve.G2, source);
        point(bytes, BETA_G1, Curve.G1, source);
        point(bytes, DELTA_G1, Curve.G1, source);
        List<Optional<Point>> decoded = IntStream.range(0, (int) inputs)
                .parallel()
                .mapToObj(input -> decode(bytes, (int) size(input), Curve.G1))
                .toList();
        this.inputBases = IntStream.range(0, (int) inputs)
                .mapToObj(input -> decoded.get(input).orElseThrow(() -> damage(source, size(input), Curve.G1)))
                .toList();
    }

    /** Reads a {@code .vk} file, or throws a {@link SluiceException} that names it. */
    public static VerifyingKey read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new VerifyingKey(in.readNBytes((int) size(MOST_INPUTS) + 1), file.toString());
        } catch (NoSuchFileException e) {
            throw new SluiceException("the verifying key " + file + " is missing", e);
        } catch (IOException e) {
            throw new SluiceException("cannot read the verifying key " + file + ": " + e, e);
        }
    }

    /** As {@link #read}, from bytes. An error names them by {@code source}. */
    public static VerifyingKey parse(byte[] bytes, String source) {
        return new VerifyingKey(bytes.clone(), source);
    }

    /** The contents of the {@code .vk} file. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** A short name for this key, by which a job finds the nodes whose parameters match it. */
    public String id() {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, ID_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** The public inputs, ONE included. */
    public int inputs() {
        return inputBases.size();
    }

    /** In G1. */
    public Point alpha() {
        return alpha;
    }

    /** In G2. */
    public Point beta() {
        return beta;
    }

    /** In G2. */
    public Point gamma() {
        return gamma;
    }

    /** In G2. */
    public Point delta() {
        return delta;
    }

    /** In G1, one for each input; bellperson calls them IC. */
    public List<Point> inputBases() {
        return inputBases;
    }

    static long size(long inputs) {
        return INPUT_BASES + inputs * Curve.G1.pointBytes();
    }

    private static Point point(byte[] bytes, int offset, Curve curve, String source) {
        return decode(bytes, offset, curve).orElseThrow(() -> damage(source, offset, curve));
    }

    private static Optional<Point> decode(byte[] bytes, int offset, Curve curve) {
        return Point.decode(curve, Arrays.copyOfRange(bytes, offset, offset + curve.pointBytes()))
                .filter(point -> !point.isInfinity());
    }

    private static SluiceException damage(String source, long offset, Curve curve) {
        return new SluiceException(
                source + " is damaged: the verifying key's point at byte " + offset + " is not in " + curve);
    }
}
