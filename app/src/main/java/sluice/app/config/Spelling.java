package sluice.app.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.stream.IntStream;
import sluice.groth16.SluiceException;

/** Errors for unknown keys, which suggest the key that was probably meant. */
final class Spelling {
    private static final int MOST_EDITS = 3;

    private Spelling() {}

    static SluiceException unknown(String key, String where, Collection<String> known) {
        String hint = known.stream()
                .min(Comparator.<String>comparingInt(other -> distance(key, other))
                        .thenComparing(Comparator.naturalOrder()))
                .filter(other -> distance(key, other) <= MOST_EDITS)
                .or(() -> known.stream()
                        .filter(other -> other.endsWith("." + key))
                        .sorted()
                        .findFirst())
                .map(other -> "; did you mean " + other + "?")
                .orElse("");
        return new SluiceException("unknown setting " + key + " (" + where + ")" + hint);
    }

    /** Levenshtein's, one row at a time. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[to.length()];
    }
}
