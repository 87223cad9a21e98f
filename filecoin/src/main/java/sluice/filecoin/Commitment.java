package sluice.filecoin;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.util.encoders.Base32;
import sluice.groth16.SluiceException;

/**
 * The two kinds of commitment, and how they are written. Their CIDs are those of go-fil-commcid: the varints of the
 * version 1, a codec, a multihash code and the length 32, and then the commitment.
 */
public enum Commitment {
    /** comm_r: fil-commitment-sealed (0xf102) over poseidon-bls12_381-a2-fc1 (0xb401). */
    SEALED("01 82e203 81e802 20", "a sealed CID (bagboea4b5abc...)", "r"),
    /** comm_d: fil-commitment-unsealed (0xf101) over sha2-256-trunc254-padded (0x1012). */
    UNSEALED("01 81e203 9220 20", "an unsealed CID (baga6ea4seaq...)", "d");

    private static final int BYTES = 32;
    private static final Pattern LOTUS_BENCH_LINE = Pattern.compile("d:(?<d>\\S+)\\s+r:(?<r>\\S+)");

    private final String cidPrefix;
    private final String description;
    private final String label;

    Commitment(String cidPrefix, String description, String label) {
        this.cidPrefix = cidPrefix.replace(" ", "");
        this.description = description;
        this.label = label;
    }

    /** Takes 64 hex digits, a CID of this kind, or lotus-bench's {@code d:CID r:CID}, whole or in part. */
    public byte[] parse(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        Matcher line = LOTUS_BENCH_LINE.matcher(word);
        word = line.matches() ? line.group(label) : word.replaceFirst("^(?:[dr]:|0x)", "");
        if (word.matches("\\p{XDigit}{64}")) {
            return HexFormat.of().parseHex(word);
        }
        String cid = decode(word);
        Optional<Commitment> kind = Arrays.stream(values())
                .filter(any -> cid.startsWith(any.cidPrefix) && cid.length() == any.cidPrefix.length() + 2 * BYTES)
                .findFirst();
        if (kind.equals(Optional.of(this))) {
            return HexFormat.of().parseHex(cid.substring(cidPrefix.length()));
        }
        throw new SluiceException("it must be 64 hex digits or " + description
                + kind.map(other -> ", but is " + other.description).orElse(""));
    }

    /** The hex of a base32 CID that is about as long as a commitment's, and otherwise nothing. */
    private static String decode(String word) {
        if (!word.matches("b[a-z2-7]{63,64}")) {
            return "";
        }
        String padded = (word.substring(1) + "=").substring(0, 64);
        return HexFormat.of().formatHex(Base32.decode(padded.toUpperCase(Locale.ROOT)));
    }
}
