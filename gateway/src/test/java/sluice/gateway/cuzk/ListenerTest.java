package sluice.gateway.cuzk;

import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.gateway.cuzk.Calls.ANY_PORT;
import static sluice.gateway.cuzk.Calls.assertRefused;

import cuzk.v1.SubmitProofRequest;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;
import sluice.groth16.SluiceException;

/** The port itself: its addresses, its standard services and its guards. */
@Timeout(120)
class ListenerTest {
    private static final SubmitProofRequest WINDOW = Calls.fixture("wdpost-1", "wpost-2k");

    @TempDir
    Path folder;

    private IdleGateway gateway;

    @BeforeEach
    void open() throws IOException {
        gateway = IdleGateway.open(GatewaySettings.temporary());
    }

    @AfterEach
    void close() {
        gateway.close();
    }

    private GrpcServer listen(Endpoint endpoint) {
        return listen(ListenerSettings.plain(endpoint));
    }

    private GrpcServer listen(Optional<ListenerSettings.Tls> tls, Optional<String> token, String... networks) {
        return listen(guarded(tls, token, networks));
    }

    private GrpcServer listen(ListenerSettings settings) {
        return GrpcServer.start(settings, gateway.service());
    }

    private static ListenerSettings guarded(
            Optional<ListenerSettings.Tls> tls, Optional<String> token, String... networks) {
        return new ListenerSettings(ANY_PORT, tls, token, List.of(networks), 1 << 20, Duration.ofMinutes(1));
    }

    private static String submit(GrpcServer server, Optional<Path> trusted, Optional<String> token) {
        try (var client = new EngineClient(server.endpoint(), trusted, token, "")) {
            return Calls.engine(client).submitProof(WINDOW).getJobId();
        }
    }

    private static String submit(GrpcServer server) {
        return submit(server, Optional.empty(), Optional.empty());
    }

    private static ServingStatus health(GrpcServer server) {
        try (EngineClient client = EngineClient.plain(server.endpoint())) {
            return HealthGrpc.newBlockingStub(client.channel())
                    .check(HealthCheckRequest.getDefaultInstance())
                    .getStatus();
        }
    }

    @Test
    void aClientThatFindsNoServerNamesTheAddressAndSaysWhatToDo() {
        var nobody = new Endpoint.Unix(folder.resolve("absent.sock"));
        try (var client = new EngineClient(nobody, Optional.empty(), Optional.empty(), ". Try another")) {
            assertThatThrownBy(() -> client.call(engine -> engine.submitProof(WINDOW)))
                    .hasMessageStartingWith("cannot reach " + nobody + ": ")
                    .hasMessageEndingWith(". Try another");
        }
    }

    @Test
    void aUnixSocketGetsItsFolderAndReplacesOnlyADeadSocket() throws IOException {
        var fresh = new Endpoint.Unix(folder.resolve("run/curio/cuzk.sock"));
        try (GrpcServer server = listen(fresh)) {
            assertThatThrownBy(() -> listen(fresh)).hasMessageContaining("another server is listening");
            assertThat(submit(server)).isNotEmpty();
        }

        Path dead = folder.resolve("dead.sock");
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(dead))
                .close();
        try (GrpcServer server = listen(new Endpoint.Unix(dead))) {
            assertThat(submit(server)).isNotEmpty();
        }

        Path notes = Files.writeString(folder.resolve("notes"), "mine");
        assertThatThrownBy(() -> listen(new Endpoint.Unix(notes))).hasMessageContaining("not a socket");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aPortInUseIsOneLine() {
        try (GrpcServer server = listen(ANY_PORT)) {
            assertThatThrownBy(() -> listen(server.endpoint()))
                    .isInstanceOf(SluiceException.class)
                    .hasMessageContainingAll("cannot listen on " + server.endpoint(), "in use");
        }
    }

    @Test
    void healthFollowsReadinessAndReflectionListsTheEngine() throws Exception {
        try (GrpcServer server = listen(ANY_PORT);
                EngineClient client = EngineClient.plain(server.endpoint())) {
            assertThat(health(server)).isEqualTo(ServingStatus.NOT_SERVING);
            server.setReady(true);
            assertThat(health(server)).isEqualTo(ServingStatus.SERVING);

            var reflection =
                    ServerReflectionGrpc.newBlockingV2Stub(client.channel()).serverReflectionInfo();
            reflection.write(
                    ServerReflectionRequest.newBuilder().setListServices("").build());
            assertThat(reflection.read().getListServicesResponse().getServiceList())
                    .extracting(ServiceResponse::getName)
                    .contains("cuzk.v1.ProvingEngine");
            reflection.write(ServerReflectionRequest.newBuilder()
                    .setFileContainingSymbol("cuzk.v1.ProvingEngine")
                    .build());
            assertThat(reflection.read().hasFileDescriptorResponse()).isTrue();
            reflection.cancel("done", null);
        }
    }

    @Test
    void theTokenGuardsAllButHealth() {
        try (GrpcServer server = listen(Optional.empty(), Optional.of("secret\n"))) {
            assertRefused(UNAUTHENTICATED, "token", () -> submit(server));
            assertRefused(UNAUTHENTICATED, "token", () -> submit(server, Optional.empty(), Optional.of("secre")));
            assertThat(gateway.jobs()).isEmpty();
            assertThat(health(server)).isEqualTo(ServingStatus.NOT_SERVING);
            assertThat(submit(server, Optional.empty(), Optional.of("secret"))).isNotEmpty();
        }
        assertThatThrownBy(() -> listen(Optional.empty(), Optional.of(" "))).hasMessageContaining("token");
    }

    @Test
    void onlyAllowedNetworksGetIn() {
        try (GrpcServer server = listen(Optional.empty(), Optional.empty(), "10.0.0.0/8", "fd00::/8", "127.0.0.2")) {
            assertRefused(PERMISSION_DENIED, "127.0.0.1", () -> submit(server));
        }
        try (GrpcServer server = listen(Optional.empty(), Optional.empty(), "10.0.0.0/8", "127.0.0.0/8")) {
            assertThat(submit(server)).isNotEmpty();
        }
        for (String typo : List.of("10.0.0.0/33", "office", "10.0.0.0/")) {
            assertThatThrownBy(() -> listen(Optional.empty(), Optional.empty(), typo))
                    .hasMessageContaining("'" + typo + "' is not a network");
        }
    }

    @Test
    void withTlsAPlaintextCallerGetsNothing() throws Exception {
        ListenerSettings.Tls tls = selfSigned("ip:127.0.0.1");
        try (GrpcServer server = listen(Optional.of(tls), Optional.empty())) {
            assertRefused(UNAVAILABLE, "", () -> submit(server));
            assertThat(submit(server, Optional.of(tls.certificate()), Optional.empty()))
                    .isNotEmpty();
        }
        var swapped = new ListenerSettings.Tls(tls.key(), tls.certificate());
        assertThatThrownBy(() -> listen(Optional.of(swapped), Optional.empty()))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(".pem");
    }

    @Test
    void aCanaryGetsThroughEveryGuardOfAPortOnAllAddresses() throws Exception {
        ListenerSettings.Tls tls = selfSigned("dns:gateway.invalid");
        Path both = Files.writeString(
                folder.resolve("both.pem"), Files.readString(tls.key()) + Files.readString(tls.certificate()));
        var settings = new ListenerSettings(
                new Endpoint.Tcp("0.0.0.0", 0),
                Optional.of(new ListenerSettings.Tls(both, both)),
                Optional.of("secret"),
                List.of("10.0.0.0/8"),
                1 << 20,
                Duration.ofMinutes(1));
        try (GrpcServer server = listen(settings)) {
            Files.delete(both);
            try (EngineClient canary = server.connectCanary()) {
                var empty = Calls.prove(WINDOW.toBuilder().clearVanillaProofs().build());
                String job = Calls.engine(canary).prove(empty).getResult().getJobId();
                assertThat(gateway.service().job(job).orElseThrow().info().spare())
                        .isTrue();
            }
        }
    }

    @Test
    void aCanaryDoesNotGetPastACertificateThatHasExpired() throws Exception {
        try (GrpcServer server = listen(Optional.of(selfSigned("ip:127.0.0.1 -startdate -1y")), Optional.empty());
                EngineClient canary = server.connectCanary()) {
            assertThatThrownBy(() -> canary.call(engine -> engine.prove(Calls.prove(WINDOW))))
                    .hasMessageContaining("its TLS certificate is not valid now");
        }
    }

    @Test
    void theCheckRefusesWhatStartingWouldAndChangesNothing() throws IOException {
        Path notes = Files.writeString(folder.resolve("notes"), "mine");
        var missing = Optional.of(new ListenerSettings.Tls(folder.resolve("gone.pem"), notes));
        var foreign = Optional.of(new ListenerSettings.Tls(notes, notes));
        Map<String, ListenerSettings> refused = Map.of(
                "cannot read " + folder.resolve("gone.pem"),
                guarded(missing, Optional.empty()),
                "cannot set up TLS",
                guarded(foreign, Optional.empty()),
                "token",
                guarded(Optional.empty(), Optional.of("two words")),
                "not a network",
                guarded(Optional.empty(), Optional.empty(), "10.0.0/33"),
                "not a socket",
                ListenerSettings.plain(new Endpoint.Unix(notes)),
                "not a folder",
                ListenerSettings.plain(new Endpoint.Unix(notes.resolve("run/s.sock"))),
                "at most 106 bytes",
                ListenerSettings.plain(new Endpoint.Unix(folder.resolve("x".repeat(107)))));
        refused.forEach((reason, settings) -> {
            assertThatThrownBy(settings::check)
                    .isInstanceOf(SluiceException.class)
                    .hasMessageContaining(reason);
            assertThatThrownBy(() -> listen(settings)).hasMessageContaining(reason);
        });

        ListenerSettings.plain(new Endpoint.Unix(folder.resolve("run/s.sock"))).check();
        assertThat(folder.resolve("run")).doesNotExist();
        try (GrpcServer server = listen(ANY_PORT)) {
            ListenerSettings.plain(server.endpoint()).check();
        }
    }

    private ListenerSettings.Tls selfSigned(String name) throws Exception {
        Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        String arguments = " -genkeypair -keyalg EC -alias server -dname CN=server -ext san=" + name
                + " -keystore store -storepass password";
        var command = new ArrayList<>(List.of(keytool.toString()));
        command.addAll(List.of(arguments.strip().split(" ", -1)));
        assertThat(new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
        char[] password = "password".toCharArray();
        KeyStore store = KeyStore.getInstance(folder.resolve("store").toFile(), password);
        return new ListenerSettings.Tls(
                pem("CERTIFICATE", store.getCertificate("server").getEncoded()),
                pem("PRIVATE KEY", store.getKey("server", password).getEncoded()));
    }

    private Path pem(String label, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder().encodeToString(der);
        return Files.writeString(
                folder.resolve(label + ".pem"),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label));
    }
}
