package sluice.actors;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import sluice.groth16.params.VerifyingKey;

/** Short names for verifying keys, by which a job finds the nodes whose parameters match it. */
public final class KeyIds {
    private static final int BYTES = 8;

    private KeyIds() {}

    /** Throws a {@link SluiceException} that names the file, if it is missing or damaged. */
    public static String of(Path verifyingKeyFile) {
        return of(VerifyingKey.read(verifyingKeyFile));
    }

    public static String of(VerifyingKey key) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key.bytes()), 0, BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
