package sluice.gateway.cuzk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Headers;
import io.grpc.netty.shaded.io.netty.util.AsciiString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.UUID;

/**
 * How a gateway calls its own port, as its canary does, and how the port knows such a call. It carries a secret that is
 * made anew for each port, and is never stored or shown. That secret stands in for an allowed network, since the
 * gateway's own address need not be in one, and not for the token or TLS.
 */
final class OwnCalls {
    private static final AsciiString HEADER = AsciiString.of("sluice-canary");

    private final String secret = UUID.randomUUID().toString();
    private final Optional<String> token;
    private final ChannelCredentials credentials;

    /** It reads the certificate now, as the port does, since the file may be renewed while the port keeps the old one. */
    OwnCalls(ListenerSettings settings) {
        token = settings.token();
        credentials = settings.tls()
                .map(tls -> TlsChannelCredentials.newBuilder()
                        .trustManager(new PinnedCertificate(tls.certificate()))
                        .build())
                .orElseGet(InsecureChannelCredentials::create);
    }

    boolean includes(Http2Headers call) {
        CharSequence shown = call.get(HEADER);
        return shown != null
                && MessageDigest.isEqual(
                        secret.getBytes(UTF_8), shown.toString().getBytes(UTF_8));
    }

    EngineClient connect(SocketAddress bound) {
        Metadata headers = EngineClient.headers(token);
        headers.put(Metadata.Key.of(HEADER.toString(), Metadata.ASCII_STRING_MARSHALLER), secret);
        Endpoint endpoint = bound instanceof InetSocketAddress tcp
                ? new Endpoint.Tcp(reachable(tcp.getAddress()).getHostAddress(), tcp.getPort())
                : new Endpoint.Unix(((UnixDomainSocketAddress) bound).getPath());
        return new EngineClient(endpoint, credentials, headers, "");
    }

    /** The JDK binds 0.0.0.0 as IPv6's wildcard wherever it can, even if loopback has no IPv6 address. */
    private static InetAddress reachable(InetAddress bound) {
        if (!bound.isAnyLocalAddress()) {
            return bound;
        }
        InetAddress six = InetAddress.ofLiteral("::1");
        try {
            return bound instanceof Inet6Address && NetworkInterface.getByInetAddress(six) != null
                    ? six
                    : InetAddress.ofLiteral("127.0.0.1");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
