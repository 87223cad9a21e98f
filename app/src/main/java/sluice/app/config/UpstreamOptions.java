package sluice.app.config;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import sluice.filecoin.ProofKind;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.upstream.Route;
import sluice.gateway.upstream.Routes;
import sluice.gateway.upstream.UpstreamSettings;
import sluice.groth16.SluiceException;

/** Reads the settings under {@code upstream}. */
final class UpstreamOptions {
    private static final String ADDRESS = "upstream.address";
    private static final String ROUTES = "upstream.routes";

    private UpstreamOptions() {}

    /** Empty for a gateway that stands in front of nothing. */
    static Optional<UpstreamSettings> read(Values values, Endpoint own) {
        Optional<Endpoint> endpoint = values.unless("", ADDRESS, key -> values.parsed(key, UpstreamOptions::endpoint));
        Routes usual = Routes.all(endpoint.isPresent() ? Route.MIRROR : Route.LOCAL);
        String changes = String.join(",", values.list(ROUTES, String::strip));
        Routes routes;
        try {
            routes = changes.isEmpty() ? usual : usual.with(changes);
        } catch (SluiceException e) {
            throw values.invalid(ROUTES, String.valueOf(e.getMessage()));
        }
        if (endpoint.isEmpty() && routes.uses(route -> route != Route.LOCAL)) {
            throw values.invalid(ROUTES, "every route but local needs an upstream: set --upstream or " + ADDRESS);
        }
        if (endpoint.filter(other -> same(other, own)).isPresent()) {
            throw values.invalid(ADDRESS, "a gateway cannot be its own upstream, and this one listens on " + own);
        }
        Map<ProofKind, Duration> late =
                Maps.toMap(EnumSet.allOf(ProofKind.class), kind -> values.duration("upstream.late." + kind.id()));
        return endpoint.map(other -> new UpstreamSettings(other, routes, late));
    }

    private static Endpoint endpoint(String text) {
        if (text.strip().startsWith("https://")) {
            throw new SluiceException("the upstream is called in plaintext, as Curio would call it");
        }
        return Endpoint.parse(text);
    }

    /** The plain cases, without asking a name server. The gateway finds any other out as soon as it listens. */
    private static boolean same(Endpoint other, Endpoint own) {
        if (other instanceof Endpoint.Unix(var path) && own instanceof Endpoint.Unix(var ownPath)) {
            return path.toAbsolutePath()
                    .normalize()
                    .equals(ownPath.toAbsolutePath().normalize());
        }
        return other.equals(own);
    }
}
