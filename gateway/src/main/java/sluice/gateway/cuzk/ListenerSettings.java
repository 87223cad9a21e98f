package sluice.gateway.cuzk;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How the gRPC port is opened and guarded.
 *
 * @param token if present, every call but the health check must carry {@code authorization: Bearer TOKEN}
 * @param allowedNetworks networks such as {@code 10.0.0.0/8} that TCP callers must come from; empty allows all
 * @param intakeBytes how many bytes of large requests are received at once, for sealing and again for PoSt
 * @param receiveTimeout how long a large request may take to arrive once its turn has come
 */
public record ListenerSettings(
        Endpoint endpoint,
        Optional<Tls> tls,
        Optional<String> token,
        List<String> allowedNetworks,
        long intakeBytes,
        Duration receiveTimeout) {

    /** PEM files: the server's certificate chain and its PKCS#8 key. */
    public record Tls(Path certificate, Path key) {}

    /** Plaintext without credentials, which is all that Curio speaks. */
    public static ListenerSettings plain(Endpoint endpoint) {
        return new ListenerSettings(
                endpoint, Optional.empty(), Optional.empty(), List.of(), 128L << 20, Duration.ofMinutes(2));
    }

    @Override
    public String toString() {
        return endpoint + (tls.isPresent() ? " (TLS)" : "");
    }
}
