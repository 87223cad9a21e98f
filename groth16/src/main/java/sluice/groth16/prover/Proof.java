package sluice.groth16.prover;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import java.util.random.RandomGenerator;
import sluice.groth16.SluiceException;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;

/** One partition's proof: A and C in G1, and B in G2. Only a {@link Verifier} can tell whether it is right. */
public record Proof(Point a, Point b, Point c) {
    public static final int BYTES = 192;

    private static final SecureRandom SECRETS = new SecureRandom();

    /**
     * Reads the three compressed points. Like Filecoin's verifier, it refuses infinity.
     *
     * @throws SluiceException if the length is wrong, or a point is not in its subgroup
     */
    public static Proof parse(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw new SluiceException("a partition's proof has " + BYTES + " bytes, not " + bytes.length);
        }
        return new Proof(
                point(bytes, 0, Curve.G1, "A"), point(bytes, 48, Curve.G2, "B"), point(bytes, 144, Curve.G1, "C"));
    }

    /**
     * The proof with r = s = 0. It is a function of the witness, so it must be {@linkplain #blind blinded} before it
     * leaves. Empty if a sum is not a point of its subgroup, as happens with faulty hardware.
     */
    public static Optional<Proof> unblinded(GroupSums sums, VerifyingKey key) {
        Optional<Point> a = Point.decode(Curve.G1, sums.a());
        Optional<Point> b = Point.decode(Curve.G2, sums.b());
        Optional<Point> c = Point.decode(Curve.G1, sums.c());
        if (a.isEmpty() || b.isEmpty() || c.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Proof(key.alpha().add(a.get()), key.beta().add(b.get()), c.get()));
    }

    /** Blinds with the system's secure randomness. */
    public Proof blind(VerifyingKey key) {
        return blind(key, SECRETS);
    }

    /**
     * Re-randomises to (A/r1, r1·B + r1·r2·δ, C + r2·A). The result is uniform among the statement's valid proofs,
     * just as with Groth's r and s, and it needs no sum over b_g1.
     *
     * @param secrets must be unpredictable, outside tests
     */
    public Proof blind(VerifyingKey key, RandomGenerator secrets) {
        Fr r1 = nonZero(secrets);
        Fr r2 = nonZero(secrets);
        return new Proof(
                a.multiply(r1.inverse()), b.add(key.delta().multiply(r2)).multiply(r1), c.add(a.multiply(r2)));
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .put(a.compress())
                .put(b.compress())
                .put(c.compress())
                .array();
    }

    private static Fr nonZero(RandomGenerator secrets) {
        Fr value = Fr.random(secrets);
        while (value.isZero()) {
            value = Fr.random(secrets);
        }
        return value;
    }

    private static Point point(byte[] bytes, int offset, Curve curve, String name) {
        return Point.decompress(curve, Arrays.copyOfRange(bytes, offset, offset + curve.compressedBytes()))
                .filter(point -> !point.isInfinity())
                .orElseThrow(
                        () -> new SluiceException("the proof is damaged: its " + name + " is not a point of " + curve));
    }
}
