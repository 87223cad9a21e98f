package sluice.filecoin.statement;

import java.util.HexFormat;
import java.util.Locale;

/** Thirty-two bytes that need not be a field element: a ticket or a seed. */
public record Bytes32(String hex) {
    public Bytes32 {
        if (HexFormat.of().parseHex(hex).length != 32) {
            throw new IllegalArgumentException("not 32 bytes");
        }
        hex = hex.toLowerCase(Locale.ROOT);
    }

    public static Bytes32 of(byte[] bytes) {
        return new Bytes32(HexFormat.of().formatHex(bytes));
    }

    public byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }

    public boolean isZero() {
        return hex.chars().allMatch(digit -> digit == '0');
    }
}
