package sluice.filecoin;

import sluice.groth16.SluiceException;

/** A miner's actor id, as people and Lotus write it. */
public final class MinerId {
    private MinerId() {}

    /** As mainnet writes it: {@code f01000}. */
    public static String address(long id) {
        return "f0" + Long.toUnsignedString(id);
    }

    /** Takes {@code 1000}, or its ID address on any network: {@code f01000} or {@code t01000}. The result is unsigned. */
    public static long parse(String text) {
        try {
            return Long.parseUnsignedLong(text.strip().replaceFirst("(?i)^[ft]0(?=\\d)", ""));
        } catch (NumberFormatException e) {
            throw new SluiceException("'%.80s' is not a miner id: write 1000, f01000 or t01000".formatted(text), e);
        }
    }
}
