package sluice.gateway.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;

/** Who may call a front door: the networks that callers must come from, and the token that they must show. */
public final class Access {
    private final List<Network> networks;
    private final Optional<byte[]> credentials;

    /**
     * Throws a {@link SluiceException} for a network or a token that is badly written.
     *
     * @param allowedNetworks such as {@code 10.0.0.0/8}; empty allows all
     */
    public Access(List<String> allowedNetworks, Optional<String> token) {
        this.networks = allowedNetworks.stream().map(Network::parse).toList();
        this.credentials = token.map(secret -> bearer(secret).getBytes(UTF_8));
    }

    /** The value of the authorization header for a token. */
    public static String bearer(String token) {
        if (!token.strip().matches("[!-~]+")) {
            throw new SluiceException("the token must be printable ASCII without spaces, and not empty");
        }
        return "Bearer " + token.strip();
    }

    /** A unix socket has no network: the permissions of its file guard it. */
    public boolean allowsNetworkOf(SocketAddress caller) {
        return networks.isEmpty()
                || !(caller instanceof InetSocketAddress tcp)
                || networks.stream().anyMatch(network -> network.contains(tcp.getAddress()));
    }

    /** Whether a caller's authorization header, or the lack of one, will do. */
    public boolean accepts(@Nullable CharSequence authorization) {
        return credentials.isEmpty()
                || (authorization != null
                        && MessageDigest.isEqual(
                                credentials.get(), authorization.toString().getBytes(UTF_8)));
    }

    private record Network(InetAddress base, int hostBits) {
        static Network parse(String text) {
            String[] parts = text.strip().split("/", 2);
            try {
                InetAddress base = InetAddress.ofLiteral(parts[0]);
                int bits = base.getAddress().length * Byte.SIZE;
                int prefix = parts.length == 2 ? Integer.parseInt(parts[1]) : bits;
                if (prefix < 0 || prefix > bits) {
                    throw new IllegalArgumentException("no such prefix length");
                }
                return new Network(base, bits - prefix);
            } catch (IllegalArgumentException e) {
                throw new SluiceException("'" + text + "' is not a network: write one such as 10.0.0.0/8", e);
            }
        }

        boolean contains(InetAddress address) {
            return address.getAddress().length == base.getAddress().length
                    && prefix(address).equals(prefix(base));
        }

        private BigInteger prefix(InetAddress address) {
            return new BigInteger(1, address.getAddress()).shiftRight(hostBits);
        }
    }
}
