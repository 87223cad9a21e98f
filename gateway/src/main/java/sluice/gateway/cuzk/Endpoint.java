package sluice.gateway.cuzk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import sluice.groth16.SluiceException;

/** Where the service listens, or where a client finds it. */
public sealed interface Endpoint {
    /** Loopback, on cuzk's customary port. */
    String DEFAULT = "127.0.0.1:9820";

    /** Throws if this machine could not listen here even if no other server did. It changes nothing. */
    void checkListenable();

    record Tcp(String host, int port) implements Endpoint {
        @Override
        public void checkListenable() {
            try (var probe = new Socket()) {
                probe.bind(new InetSocketAddress(InetAddress.getByName(host), 0));
            } catch (IOException e) {
                throw cannotListen(this, host + " is not a name or an address of this machine");
            }
        }

        @Override
        public String toString() {
            return HostAndPort.fromParts(host, port).toString();
        }
    }

    record Unix(Path path) implements Endpoint {
        /** What the JDK allows of Linux's {@code sun_path}. */
        private static final int MAX_PATH_BYTES = 106;

        @Override
        public void checkListenable() {
            if (path.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
                throw cannotListen(this, "a socket's path can have at most " + MAX_PATH_BYTES + " bytes");
            }
            if (Files.isRegularFile(path) || Files.isDirectory(path)) {
                throw cannotListen(this, "it exists and is not a socket");
            }
            for (Path folder = path.getParent(); folder != null; folder = folder.getParent()) {
                if (Files.isRegularFile(folder)) {
                    throw cannotListen(this, folder + " is not a folder");
                }
            }
        }

        @Override
        public String toString() {
            return "unix://" + path;
        }
    }

    /**
     * Reads {@code host:port} or {@code unix://path}, and the spellings of these in Curio's and cuzk-bench's settings:
     * {@code http://host:port}, {@code dns:///host:port} and {@code unix:path}.
     */
    static Endpoint parse(String text) {
        String address = text.strip();
        try {
            if (address.startsWith("unix:")) {
                String path = address.replaceFirst("^unix:(//)?", "");
                if (!path.isEmpty()) {
                    return new Unix(Path.of(path));
                }
            } else {
                var parts = HostAndPort.fromString(address.replaceAll("^(https?://|dns:///)|/$", ""));
                if (parts.hasPort() && !parts.getHost().isEmpty()) {
                    return new Tcp(parts.getHost(), parts.getPort());
                }
            }
        } catch (IllegalArgumentException _) {
            // It is refused below.
        }
        throw new SluiceException("'" + text + "' is not an address: write host:port or unix://path");
    }

    private static SluiceException cannotListen(Endpoint endpoint, String reason) {
        return new SluiceException("cannot listen on " + endpoint + ": " + reason);
    }
}
