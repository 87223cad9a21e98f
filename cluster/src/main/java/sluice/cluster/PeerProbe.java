package sluice.cluster;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import javax.net.ssl.SSLSocket;

/** Finds out whether a node could be joined, without joining it. */
public final class PeerProbe {
    private static final int PATIENCE_MILLIS = 5_000;

    private PeerProbe() {}

    /**
     * Connects and, with credentials, shakes hands.
     *
     * @throws javax.net.ssl.SSLException if what answers has no certificate from the same authority
     */
    public static void reach(NodeAddress peer, Optional<Credentials> credentials) throws IOException {
        try (Socket socket = credentials.isPresent()
                ? new MutualTls(credentials.get()).context.getSocketFactory().createSocket()
                : new Socket()) {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.connect(new InetSocketAddress(peer.resolve(), peer.port()), PATIENCE_MILLIS);
            if (socket instanceof SSLSocket tls) {
                tls.startHandshake();
            }
        }
    }
}
