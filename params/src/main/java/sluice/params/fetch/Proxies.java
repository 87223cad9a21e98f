package sluice.params.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sluice.groth16.SluiceException;

/** Chooses a proxy from the environment by the rules of Go's {@code httpproxy} package, as Curio and Lotus do. */
final class Proxies extends ProxySelector {
    private static final String HOST_AND_PORT = "(?<host>\\[[^]]+]|[^:/@\\s]+)(?::(?<port>\\d{1,5}))?";
    private static final Pattern PROXY = Pattern.compile("(?i)(?:http://)?(?:(?<user>.*)@)?" + HOST_AND_PORT + "/?");
    private static final Pattern EXCEPTION = Pattern.compile(HOST_AND_PORT);
    private static final Pattern NETWORK = Pattern.compile("([^/]+)/(\\d{1,3})");

    /** @param authorization the value of {@code Proxy-Authorization}, if the proxy's URL has a user */
    record Choice(InetSocketAddress address, Optional<String> authorization) {}

    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Empty to connect directly. A proxy that cannot be used is an error, and is never passed by. */
    Optional<Choice> choose(URI target) {
        String scheme = target.getScheme().toLowerCase(Locale.ROOT);
        String proxy = variable(scheme + "_proxy");
        String host = target.getHost().toLowerCase(Locale.ROOT);
        int port = target.getPort() >= 0 ? target.getPort() : scheme.equals("https") ? 443 : 80;
        boolean direct = proxy.isEmpty()
                || host.equals("localhost")
                || literal(host).filter(InetAddress::isLoopbackAddress).isPresent()
                || Arrays.stream(variable("no_proxy").toLowerCase(Locale.ROOT).split(","))
                        .anyMatch(entry -> exempts(entry.strip(), host, port));
        return direct ? Optional.empty() : Optional.of(parse(scheme + "_proxy", proxy));
    }

    @Override
    public List<Proxy> select(URI target) {
        return List.of(choose(target)
                .map(choice -> new Proxy(Proxy.Type.HTTP, choice.address()))
                .orElse(Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException failure) {
        // There is no other proxy to turn to, and the caller gets the failure too.
    }

    private String variable(String name) {
        return Stream.of(name.toUpperCase(Locale.ROOT), name)
                .map(spelling -> environment.getOrDefault(spelling, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** The error leaves the value out, since that may hold a password. */
    private static Choice parse(String name, String value) {
        Matcher url = PROXY.matcher(value);
        try {
            if (!url.matches() || value.matches("(?i)(?!http:)\\w+://.*")) {
                throw new IllegalArgumentException();
            }
            int port = url.group("port") == null ? 80 : Integer.parseInt(url.group("port"));
            return new Choice(
                    InetSocketAddress.createUnresolved(url.group("host"), port),
                    Optional.ofNullable(url.group("user")).map(Proxies::basic));
        } catch (IllegalArgumentException _) {
            throw new SluiceException(name + " must be http://[USER:PASSWORD@]HOST[:PORT]; a SOCKS proxy, or one that"
                    + " is itself reached over TLS, cannot be used");
        }
    }

    private static String basic(String user) {
        String pair = URLDecoder.decode((user.contains(":") ? user : user + ":").replace("+", "%2B"), UTF_8);
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    /** One entry of {@code no_proxy}: a star, a network, or an address or domain with an optional port. */
    private static boolean exempts(String entry, String host, int port) {
        Matcher network = NETWORK.matcher(entry);
        if (network.matches()) {
            return shareBits(network.group(1), host, Integer.parseInt(network.group(2)));
        }
        Matcher parts = EXCEPTION.matcher(entry);
        boolean hasPort = parts.matches() && parts.group("port") != null;
        if (hasPort && Integer.parseInt(parts.group("port")) != port) {
            return false;
        }
        String name = hasPort ? parts.group("host") : entry;
        if (literal(host).isPresent()) {
            return entry.equals("*") || literal(name).equals(literal(host));
        }
        String domain = name.replaceFirst("^\\*\\.", ".");
        return entry.equals("*")
                || host.equals(domain)
                || (!domain.isEmpty() && host.endsWith(domain.startsWith(".") ? domain : "." + domain));
    }

    private static boolean shareBits(String network, String host, int bits) {
        byte[] first = literal(network).map(InetAddress::getAddress).orElse(new byte[0]);
        byte[] second = literal(host).map(InetAddress::getAddress).orElse(new byte[0]);
        int differing = new BigInteger(1, first).xor(new BigInteger(1, second)).bitLength();
        return first.length > 0 && first.length == second.length && differing <= first.length * Byte.SIZE - bits;
    }

    private static Optional<InetAddress> literal(String host) {
        try {
            return Optional.of(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
