package sluice.dashboard;

import com.sun.net.httpserver.Headers;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Objects;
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
        } else {
            requireToken(request);
        }
    }

    void admitOrder(Headers request) {
        requireOwnHost(request);
        String origin = request.getFirst("Origin");
        if (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(header(request, "Host"))) {
            throw new HttpException(403, "orders are not taken from other sites");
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
        String header = header(request, "Authorization");
        if (!header.toLowerCase(Locale.ROOT).startsWith(BEARER)) {
            throw new HttpException(401, "this needs the token from http.token-file, as 'Authorization: Bearer TOKEN'");
        }
        if (!MessageDigest.isEqual(
                header.substring(BEARER.length()).strip().getBytes(StandardCharsets.UTF_8),
                settings.token().getBytes(StandardCharsets.UTF_8))) {
            throw new HttpException(401, "that is not this node's token");
        }
    }

    private static String header(Headers request, String name) {
        return Objects.requireNonNullElse(request.getFirst(name), "");
    }
}
