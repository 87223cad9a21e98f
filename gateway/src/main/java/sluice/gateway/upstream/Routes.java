package sluice.gateway.upstream;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.groth16.SluiceException;

/** The route of each kind of proof, and the miners' exceptions. No two rules have the same miner and kind. */
public record Routes(List<Rule> rules) {
    /** They travel in each of a gateway's reports. */
    private static final int MOST_RULES = 400;

    /** One without a miner is for every miner that has no rule of its own for this kind. */
    public record Rule(@Nullable String miner, ProofKind kind, Route route) {
        @Override
        public String toString() {
            return (miner == null ? "" : miner + ":") + kind.id() + "=" + route.word();
        }
    }

    public static Routes all(Route route) {
        return new Routes(Stream.of(ProofKind.values())
                .map(kind -> new Rule(null, kind, route))
                .toList());
    }

    /**
     * These routes with some changed. Commas part the changes, and each is {@code [MINER:][KIND=]ROUTE}: without a kind
     * it is for all four. One that names a kind outranks one that does not, whatever their order. A miner's rules are
     * changed only by name, and its route {@code default} removes them.
     */
    public Routes with(String changes) {
        List<Rule> changed = new ArrayList<>(rules);
        Stream.of(changes.split(",", -1))
                .map(Change::parse)
                .sorted(Comparator.comparing(change -> change.kinds.size() == 1))
                .forEach(change -> change.applyTo(changed));
        if (changed.size() > MOST_RULES) {
            throw new SluiceException("there can be at most " + MOST_RULES + " routes, one for each miner and kind");
        }
        changed.sort(Comparator.comparing(Rule::miner, Comparator.nullsFirst(Comparator.<String>naturalOrder()))
                .thenComparing(Rule::kind));
        return new Routes(List.copyOf(changed));
    }

    /** Throws the {@link SluiceException} that {@link #with} would for text that is badly written. */
    public static void check(String changes) {
        var _ = all(Route.LOCAL).with(changes);
    }

    public Route of(ProofKind kind, long miner) {
        return find(MinerId.address(miner), kind).orElseGet(() -> usual(kind));
    }

    /** For a miner without a rule of its own. */
    public Route usual(ProofKind kind) {
        return find(null, kind).orElseThrow();
    }

    /** The route of this kind, for any miner, that leans most on Sluice. */
    public Route boldest(ProofKind kind) {
        return rules.stream()
                .filter(rule -> rule.kind == kind)
                .map(Rule::route)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Whether any request would take such a route. */
    public boolean uses(Predicate<Route> routes) {
        return rules.stream().map(Rule::route).anyMatch(routes);
    }

    /** As {@link #with} reads it. */
    @Override
    public String toString() {
        return String.join(",", rules.stream().map(Rule::toString).toList());
    }

    private Optional<Route> find(@Nullable String miner, ProofKind kind) {
        return rules.stream()
                .filter(rule -> rule.kind == kind && Objects.equals(rule.miner, miner))
                .map(Rule::route)
                .findAny();
    }

    private record Change(@Nullable String miner, List<ProofKind> kinds, Optional<Route> route) {
        static Change parse(String text) {
            int colon = text.indexOf(':');
            String miner = colon < 0 ? null : MinerId.address(MinerId.parse(text.substring(0, colon)));
            String rest = text.substring(colon + 1);
            int equals = rest.indexOf('=');
            String kind = equals < 0 ? "all" : rest.substring(0, equals).strip();
            String route = rest.substring(equals + 1).strip();
            return new Change(
                    miner,
                    kind.equalsIgnoreCase("all") ? List.of(ProofKind.values()) : List.of(ProofKind.parse(kind)),
                    miner != null && route.equalsIgnoreCase("default")
                            ? Optional.empty()
                            : Optional.of(Route.parse(route)));
        }

        void applyTo(List<Rule> rules) {
            rules.removeIf(rule -> Objects.equals(rule.miner, miner) && kinds.contains(rule.kind));
            route.ifPresent(chosen -> kinds.forEach(kind -> rules.add(new Rule(miner, kind, chosen))));
        }
    }
}
