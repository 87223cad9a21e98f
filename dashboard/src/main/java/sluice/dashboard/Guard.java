package sluice.dashboard;

import com.sun.net.httpserver.Headers;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decides who may read and who may give orders.
 *
 * <p>The token travels only in a header that a page must add itself, so another site cannot ride on it as on a cookie.
 * On loopback anyone may read, and another site could do so by pointing its own name at 127.0.0.1. So the Host header
 * must be an address or a name that is known to be ours.
 */
final class Guard {
    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-f:.]+]|[^:\\[\\]]+)(:\\d+)?");
    private static final Pattern ADDRESS = Pattern.compile("\\[.*]|\\d+(\\.\\d+){3}");
    private static final String BEARER = "bearer ";

    private final HttpSettings settings;

    Guard(HttpSettings settings) {
        this.settings = settings;
    }

    void admitReader(Headers request) {
        if (settings.address().getAddress().isLoopbackAddress()) {
            requireOwnHost(request);
        } else if (!shows(request, settings.readToken())) {
            requireToken(request);
        }
    }

    void admitOrder(Headers request) {
        requireOwnHost(request);
        String origin = request.getFirst("Origin");
        if (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(header(request, "Host"))) {
            throw new HttpException(403, "orders are not taken from other sites");
        }
        if (shows(request, settings.readToken()) && !shows(request, Optional.of(settings.token()))) {
            throw new HttpException(401, "that token only reads; orders need the one from http.token-file");
        }
        requireToken(request);
    }

    private void requireOwnHost(Headers request) {
        Matcher header = HOST.matcher(header(request, "Host").toLowerCase(Locale.ROOT));
        String host = header.matches() ? header.group(1) : "";
        if (!host.equals("localhost")
                && !ADDRESS.matcher(host).matches()
                && !host.equalsIgnoreCase(settings.address().getHostString())
                && !settings.hosts().contains(host)) {
            throw new HttpException(403, "'" + host + "' is not a name of this node; if it is, add it to http.hosts");
        }
    }

    private void requireToken(Headers request) {
        if (!shows(request, Optional.of(settings.token()))) {
            throw new HttpException(
                    401,
                    bearer(request).isPresent()
                            ? "that is not this node's token"
                            : "this needs a token, as 'Authorization: Bearer TOKEN'");
        }
    }

    private static boolean shows(Headers request, Optional<String> token) {
        Optional<String> shown = bearer(request);
        return token.isPresent()
                && shown.isPresent()
                && MessageDigest.isEqual(
                        shown.get().getBytes(StandardCharsets.UTF_8),
                        token.get().getBytes(StandardCharsets.UTF_8));
    }

    private static Optional<String> bearer(Headers request) {
        return Optional.of(header(request, "Authorization"))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip());
    }

    private static String header(Headers request, String name) {
        return Objects.requireNonNullElse(request.getFirst(name), "");
    }
}
