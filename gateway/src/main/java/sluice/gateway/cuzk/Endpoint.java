package sluice.gateway.cuzk;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import sluice.groth16.SluiceException;

/** Where the service listens, or where a client finds it. */
public sealed interface Endpoint {
    /** Loopback, on cuzk's customary port. */
    String DEFAULT = "127.0.0.1:9820";

    record Tcp(String host, int port) implements Endpoint {
        @Override
        public String toString() {
            return HostAndPort.fromParts(host, port).toString();
        }
    }

    record Unix(Path path) implements Endpoint {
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
        } catch (IllegalArgumentException e) {
            throw notAnAddress(text);
        }
        throw notAnAddress(text);
    }

    private static SluiceException notAnAddress(String text) {
        return new SluiceException("'" + text + "' is not an address: write host:port or unix://path");
    }
}
