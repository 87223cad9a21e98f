package sluice.cluster;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;

/** Finds out whether a node could be joined, without joining it. */
public final class PeerProbe {
    private static final int PATIENCE_MILLIS = 5_000;
    private static final int VERDICT_MILLIS = 2_000;

    private PeerProbe() {}

    /**
     * Connects and, with credentials, shakes hands.
     *
     * @throws SSLException if either end does not trust the other's certificate
     */
    public static void reach(NodeAddress peer, Optional<Credentials> credentials) throws IOException {
        try (Socket socket = credentials.isPresent()
                ? new MutualTls(credentials.get()).context.getSocketFactory().createSocket()
                : new Socket()) {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.connect(new InetSocketAddress(peer.resolve(), peer.port()), PATIENCE_MILLIS);
            if (socket instanceof SSLSocket tls) {
                tls.startHandshake();
                awaitVerdict(tls);
            }
        }
    }

    /** In TLS 1.3 a server judges its client after the client's handshake is over. One that accepts it stays silent. */
    private static void awaitVerdict(SSLSocket socket) throws SSLException {
        try {
            socket.setSoTimeout(VERDICT_MILLIS);
            if (socket.getInputStream().read() < 0) {
                throw new EOFException();
            }
        } catch (SocketTimeoutException _) {
            // It is waiting for a message.
        } catch (IOException e) {
            throw new SSLException("it refuses this node's certificate", e);
        }
    }
}
