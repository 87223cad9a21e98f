package sluice.app.cli;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.groth16.SluiceException;

/** Byte counts as people write them. */
public final class Sizes {
    private static final String PREFIXES = "KMGT";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\h*(?:([KMGT])(I?B?)|B?)");

    private Sizes() {}

    /** {@code 15GiB} and {@code 15G} are powers of two, {@code 15GB} is a power of ten, and a bare number is bytes. */
    public static long parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (size.matches()) {
            BigDecimal bytes = new BigDecimal(size.group(1)).multiply(unit(size));
            if (bytes.toBigInteger().bitLength() < Long.SIZE) {
                return bytes.longValue();
            }
        }
        throw new SluiceException("'" + text + "' is not a size: write a number and a unit, such as 15GiB or 1.5TB");
    }

    private static BigDecimal unit(Matcher size) {
        if (size.group(2) == null) {
            return BigDecimal.ONE;
        }
        return BigDecimal.valueOf(size.group(3).equals("B") ? 1000 : 1024).pow(PREFIXES.indexOf(size.group(2)) + 1);
    }

    public static String format(long bytes) {
        int power = Math.min(PREFIXES.length(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), PREFIXES.charAt(power - 1));
    }
}
