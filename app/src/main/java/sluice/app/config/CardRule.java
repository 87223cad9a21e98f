package sluice.app.config;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One entry of {@code gpu.per-device}: what one card serves and keeps, where that differs from its node's other cards.
 *
 * @param circuits empty for all that the node serves
 * @param keep besides those that the node keeps
 */
record CardRule(int ordinal, List<String> circuits, List<String> keep) {
    private static final String KEY = "gpu.per-device";

    static List<CardRule> readAll(Values values) {
        List<CardRule> rules = values.objects(KEY, "device = null, circuits = [], keep = []").stream()
                .map(entry -> read(entry, WorkerSettings.circuits(values, "gpu.circuits")))
                .toList();
        Set<Integer> seen = new HashSet<>();
        for (CardRule rule : rules) {
            if (!seen.add(rule.ordinal)) {
                throw values.invalid(KEY, "device " + rule.ordinal + " comes twice");
            }
        }
        return rules;
    }

    private static CardRule read(Values entry, List<String> ofNode) {
        List<String> own = WorkerSettings.among(entry, KEY + ".circuits", ofNode, "gpu.circuits");
        List<String> served = own.isEmpty() ? ofNode : own;
        return new CardRule(
                entry.parsed(KEY + ".device", text -> Values.wholeNumber(text, 0)),
                served,
                WorkerSettings.among(entry, KEY + ".keep", served, "this device"));
    }

    /** The order matters, since every step is checked against the circuits that are then served. */
    Settings applyTo(Settings node) {
        Stream<String> kept = Stream.concat(node.workers().gpu().keep().stream(), keep.stream());
        return node.with(KEY, List.of())
                .with("gpu.keep", servedOf(kept))
                .with("gpu.preload", servedOf(node.workers().preload().stream()))
                .with("gpu.circuits", circuits);
    }

    private List<String> servedOf(Stream<String> named) {
        return named.filter(circuit -> circuits.isEmpty() || circuits.contains(circuit))
                .toList();
    }
}
