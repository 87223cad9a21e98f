package sluice.filecoin.hash;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import sluice.groth16.field.Fr;

/** SHA-256, and Filecoin's way of making a field element of it: read little-endian, without the top two bits. */
public final class Sha254 {
    private Sha254() {}

    /** All 256 bits of the digest of the parts, joined. */
    public static byte[] sha256(byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (byte[] part : parts) {
                digest.update(part);
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    public static Fr hash(byte[]... parts) {
        byte[] digest = sha256(parts);
        digest[Fr.BYTES - 1] &= 0x3f;
        return Fr.fromBytes(digest);
    }

    /** A node of tree D, from its two children. */
    public static Fr hash(List<Fr> children) {
        return hash(children.getFirst(), children.getLast());
    }

    /** A node of tree D. */
    public static Fr hash(Fr left, Fr right) {
        return hash(left.toBytes(), right.toBytes());
    }
}
