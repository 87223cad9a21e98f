package sluice.gateway.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.URI;
import sluice.groth16.SluiceException;

/**
 * Where one miner finds its workers. The paths stay the same over a restart, so the miner finds a new session at the old
 * URL and drops the old one. They differ from miner to miner, so no miner is asked about another's token.
 */
record WorkerUrls(LotusSettings settings, URI miner) {
    private static final int ANY_PORT = 9;

    String path(String name) {
        String key = Hashing.sha256().hashString(miner.toString(), UTF_8).toString();
        return "/" + key.substring(0, 12) + "/" + name + "/rpc/v0";
    }

    URI url(String name) {
        int port = settings.listen().getPort();
        HostAndPort authority = settings.advertise()
                .map(given -> given.withDefaultPort(port))
                .orElseGet(() -> HostAndPort.fromParts(host(), port));
        return URI.create("http://" + authority + path(name));
    }

    /** A number that no other gateway of this miner has, and that a restart does not change. */
    long mark() {
        return Hashing.sha256().hashString(url("calls").toString(), UTF_8).asLong();
    }

    /** With every interface to choose from, the one that faces the miner. To connect a UDP socket sends nothing. */
    private String host() {
        String listen = settings.listen().getHost();
        try (var route = new DatagramSocket()) {
            if (!InetAddress.getByName(listen).isAnyLocalAddress()) {
                return listen;
            }
            route.connect(InetAddress.getByName(miner.getHost()), ANY_PORT);
            return route.getLocalAddress().getHostAddress();
        } catch (IOException | UncheckedIOException e) {
            throw new SluiceException("cannot tell which address faces the miner: set lotus.advertise", e);
        }
    }
}
