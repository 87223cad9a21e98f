package sluice.gateway.upstream;

import java.util.Arrays;
import java.util.Locale;
import sluice.groth16.SluiceException;

/** Who proves a request, from the least trust in Sluice to the most. */
public enum Route {
    /** The upstream's answer passes as it is. */
    UPSTREAM,
    /** The same, while Sluice proves a copy if it has room, and verifies both proofs. */
    MIRROR,
    /** Sluice proves. If it cannot, fails or is late, the upstream is asked too, and the first verified proof wins. */
    FALLBACK,
    /** The upstream is not asked. */
    LOCAL;

    static Route parse(String text) {
        return Arrays.stream(values())
                .filter(route -> route.word().equalsIgnoreCase(text.strip()))
                .findAny()
                .orElseThrow(() -> new SluiceException(
                        "'%.80s' is not a route: use upstream, mirror, fallback or local".formatted(text.strip())));
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the caller's answer is the upstream's, whatever becomes of Sluice's provers. */
    public boolean forwards() {
        return this == UPSTREAM || this == MIRROR;
    }
}
