package sluice.groth16.params;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import sluice.groth16.field.Fr;

/** The secrets behind test parameters. Whoever knows the seed can forge proofs under them. */
record Trapdoor(Fr alpha, Fr beta, Fr gamma, Fr delta, Fr tau) {
    static Trapdoor of(long seed) {
        return new Trapdoor(
                secret("alpha", seed),
                secret("beta", seed),
                secret("gamma", seed),
                secret("delta", seed),
                secret("tau", seed));
    }

    private static Fr secret(String name, long seed) {
        byte[] text = ("sluice-test-parameters/" + name + "/" + seed).getBytes(US_ASCII);
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text);
            hash[Fr.BYTES - 1] &= 0x3f;
            return Fr.fromBytes(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
