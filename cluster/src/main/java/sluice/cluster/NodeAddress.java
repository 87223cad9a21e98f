package sluice.cluster;

import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import org.apache.pekko.actor.Address;
import sluice.groth16.SluiceException;

/** Where a node meets the others. Its spelling is its identity: a name and the number it stands for are two nodes. */
public record NodeAddress(String host, int port) implements Comparable<NodeAddress> {
    private static final int DEFAULT_PORT = 9822;

    static final String SYSTEM = "sluice";

    /** Reads {@code host}, {@code host:port} or {@code [v6]:port}. */
    public static NodeAddress parse(String text) {
        try {
            var uri = new URI(null, text.strip().toLowerCase(Locale.ROOT), null, null, null).parseServerAuthority();
            if (uri.getHost() != null && uri.getUserInfo() == null && uri.getPort() <= 0xffff) {
                return new NodeAddress(uri.getHost(), uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort());
            }
        } catch (URISyntaxException _) {
            // It is refused below.
        }
        throw new SluiceException("'" + text + "' is not an address: write host or host:port");
    }

    static NodeAddress of(Address address) {
        return new NodeAddress(
                address.getHost().orElseThrow(), address.getPort().orElseThrow());
    }

    public NodeAddress withPort(int newPort) {
        return new NodeAddress(host, newPort);
    }

    public InetAddress resolve() {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new SluiceException("no host is known as " + host, e);
        }
    }

    Address toPekko() {
        return new Address("pekko", SYSTEM, host, port);
    }

    @Override
    public int compareTo(NodeAddress other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
