package sluice.app.client;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;

/** How a command finds a server. As with cuzk-bench these may stand before the subcommand, and here after it too. */
public final class ServerOptions {
    private static final String ELSEWHERE =
            ". If Sluice listens elsewhere, give --addr: the package's is unix:///run/sluice/sluice.sock";

    @Option(
            names = {"-a", "--addr"},
            paramLabel = "ADDRESS",
            description = "The server: host:port or unix://path (default: " + Endpoint.DEFAULT + ").")
    private @Nullable String address;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "Use TLS, and trust the certificate in this PEM file.")
    private @Nullable Path trusted;

    /** Taken so that cuzk-bench's command lines run unchanged. The client has nothing to log. */
    @Option(names = "--log-level", hidden = true)
    @SuppressWarnings("unused")
    private String logLevel = "";

    public EngineClient connect() {
        return connect(this);
    }

    /** Connects with these flags, or where one is absent with {@code outer}'s. The token comes from the environment. */
    EngineClient connect(ServerOptions outer) {
        Optional<String> named = Optional.ofNullable(address).or(() -> Optional.ofNullable(outer.address));
        String where = named.orElse(Endpoint.DEFAULT);
        Optional<Path> certificate = Optional.ofNullable(trusted).or(() -> Optional.ofNullable(outer.trusted));
        if (certificate.isPresent() && !Files.isRegularFile(certificate.get())) {
            throw new SluiceException("--tls-ca: " + certificate.get() + " is not a file");
        }
        if (certificate.isEmpty() && where.strip().startsWith("https://")) {
            throw new SluiceException("an https address needs --tls-ca FILE");
        }
        return new EngineClient(
                Endpoint.parse(where),
                certificate,
                Optional.ofNullable(System.getenv("SLUICE_GRPC_TOKEN")),
                named.isEmpty() ? ELSEWHERE : "");
    }
}
