package sluice.gateway.cuzk;

import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import sluice.gateway.ProvingService;
import sluice.gateway.intake.Access;
import sluice.gateway.intake.Intake;
import sluice.groth16.SluiceException;

/**
 * How the gRPC port is opened and guarded.
 *
 * @param token if present, every call but the health check must carry {@code authorization: Bearer TOKEN}
 * @param allowedNetworks networks such as {@code 10.0.0.0/8} that TCP callers must come from; empty allows all
 * @param intakeBytes how many bytes of requests are received at once in each lane, besides the largest request
 * @param receiveTimeout how long a caller may take to send its request, not counting its waits for room
 */
public record ListenerSettings(
        Endpoint endpoint,
        Optional<Tls> tls,
        Optional<String> token,
        List<String> allowedNetworks,
        long intakeBytes,
        Duration receiveTimeout) {

    /** PEM files: the server's certificate chain and its PKCS#8 key. */
    public record Tls(Path certificate, Path key) {
        SslContext context() {
            for (Path file : List.of(certificate, key)) {
                if (!Files.isReadable(file) || Files.isDirectory(file)) {
                    throw new SluiceException("cannot set up TLS for gRPC: cannot read " + file);
                }
            }
            try {
                return GrpcSslContexts.forServer(certificate.toFile(), key.toFile())
                        .build();
            } catch (SSLException | IllegalArgumentException e) {
                throw new SluiceException("cannot set up TLS for gRPC: " + e.getMessage(), e);
            }
        }
    }

    /** Plaintext without credentials, which is all that Curio speaks. */
    public static ListenerSettings plain(Endpoint endpoint) {
        return new ListenerSettings(
                endpoint, Optional.empty(), Optional.empty(), List.of(), 128L << 20, Duration.ofMinutes(2));
    }

    /**
     * Throws the {@link SluiceException} with which a gateway would refuse to start on these settings. It changes
     * nothing, and passes an address that is in use, since the node that is to be replaced may still be there.
     */
    public void check() {
        var _ = access();
        var _ = tls.map(Tls::context);
        endpoint.checkListenable();
    }

    /** For all of a gateway's doors to share. */
    public Intake newIntake(ProvingService service) {
        return new Intake(
                access(), intakeBytes, receiveTimeout, service.metrics().registry());
    }

    private Access access() {
        return new Access(allowedNetworks, token);
    }

    @Override
    public String toString() {
        return endpoint + (tls.isPresent() ? " (TLS)" : "");
    }
}
