package sluice.gateway.lotus.rpc;

import com.google.common.net.HostAndPort;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;

/**
 * Where a Lotus daemon or miner listens, and the token to show it. No message of this class repeats the text that it was
 * given, and {@link #toString} has the address alone.
 */
public final class ApiInfo {
    private static final Pattern TOKEN = Pattern.compile("[\\w-]+\\.[\\w-]+\\.[\\w-]*");
    private static final Pattern INFO = Pattern.compile("(?:(?<token>" + TOKEN + ")(?::|$))?(?<address>.*)");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?:export\\s+)?(?:[A-Z_]+=)?(?<quote>[\"']?)(?<value>.*)\\k<quote>");
    private static final Pattern MULTIADDR = Pattern.compile(
            "/(?:ip[46]|dns[46]?)/(?<host>[^/]+)/tcp/(?<port>\\d+)(?:/(?<scheme>(?:tls/)?(?:https?|wss?)))?/?");
    private static final Pattern URL =
            Pattern.compile("(?<scheme>https?|wss?)://(?<authority>[^/@]+)(?:/rpc/v[01])?/?");

    private final URI address;
    private final Optional<String> token;

    private ApiInfo(URI address, Optional<String> token) {
        this.address = address;
        this.token = token;
    }

    /**
     * Reads {@code TOKEN:/ip4/10.0.0.5/tcp/2345/http}, with or without the token, and with or without the {@code NAME=}
     * that {@code auth api-info} prints before it. The address may also be a URL.
     */
    public static ApiInfo parse(String text) {
        Matcher info = split(text);
        return new ApiInfo(address(info.group("address")), Optional.ofNullable(info.group("token")));
    }

    /** This address with the token in the text, which may also be a whole API info. */
    public ApiInfo withTokenOf(String text) {
        String found = split(text).group("token");
        if (found == null) {
            throw new SluiceException("it is not a Lotus token, which has three parts with dots between them");
        }
        return new ApiInfo(address, Optional.of(found));
    }

    /** A scheme, a host and a port. */
    public URI address() {
        return address;
    }

    public boolean hasToken() {
        return token.isPresent();
    }

    Optional<String> token() {
        return token;
    }

    @Override
    public String toString() {
        return address.getAuthority();
    }

    private static Matcher split(String text) {
        Matcher line = ASSIGNMENT.matcher(text.replace("\uFEFF", "").strip());
        Matcher info = INFO.matcher(line.matches() ? line.group("value") : "");
        if (!info.matches() || info.group().isEmpty()) {
            throw new SluiceException("it must be one line, such as TOKEN:/ip4/10.0.0.5/tcp/2345/http");
        }
        return info;
    }

    private static URI address(String text) {
        Matcher multiaddr = MULTIADDR.matcher(text);
        Matcher url = URL.matcher(text);
        try {
            if (multiaddr.matches()) {
                int port = Integer.parseInt(multiaddr.group("port"));
                return uri(multiaddr.group("scheme"), HostAndPort.fromParts(multiaddr.group("host"), port));
            } else if (url.matches()) {
                return uri(url.group("scheme"), HostAndPort.fromString(url.group("authority")));
            }
        } catch (IllegalArgumentException | URISyntaxException _) {
            // It is refused below.
        }
        throw new SluiceException("it has no address such as /ip4/10.0.0.5/tcp/2345/http or http://10.0.0.5:2345");
    }

    /** Lotus prints the address that it listens on, which may stand for every interface. */
    private static URI uri(@Nullable String scheme, HostAndPort place) throws URISyntaxException {
        boolean secure = scheme != null && (scheme.endsWith("https") || scheme.matches("wss|tls/.*"));
        String host = place.getHost().matches("0\\.0\\.0\\.0|::") ? "127.0.0.1" : place.getHost();
        return new URI(secure ? "https" : "http", null, host, place.getPortOrDefault(-1), null, null, null);
    }
}
