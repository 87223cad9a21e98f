package sluice.groth16.synthesis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.groth16.field.Fr;

/** Numbers the distinct coefficients of a shape, in the order in which they first appear. */
final class Coefficients {
    private final Map<Fr, Integer> indexes = new LinkedHashMap<>();

    int indexOf(Fr coefficient) {
        Integer known = indexes.get(coefficient);
        if (known != null) {
            return known;
        }
        int next = indexes.size();
        indexes.put(coefficient, next);
        return next;
    }

    List<Fr> toList() {
        return List.copyOf(indexes.keySet());
    }
}
