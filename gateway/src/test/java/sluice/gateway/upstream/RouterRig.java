package sluice.gateway.upstream;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.cuzk.GrpcServer;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.cuzk.ProverPool;
import sluice.params.ParameterStore;

/** A real gateway without provers, in front of a stand-in. A test says whether it believes that it could prove. */
final class RouterRig implements AutoCloseable {
    static final Path VECTORS = Path.of(System.getProperty("sluice.root"), "conformance/vectors");
    static final Duration NEVER = Duration.ofHours(1);

    /** A real WindowPoSt, the official crates' proof of it, and their proof of another. */
    static final SubmitProofRequest POST = post("wpost-2k-v1_2");

    static final ByteString PROOF = proof("wpost-2k-v1_2");
    static final ByteString LIE = proof("wpost-2k-v1_2-short");

    volatile ByteString truth = PROOF;
    final StandInDaemon daemon = new StandInDaemon(honest -> (honest ? truth : LIE).toByteArray());
    volatile Optional<String> obstacle = Optional.empty();
    Path keys = VECTORS.resolve("params");
    Path folder;
    Duration late = NEVER;
    Duration toTake = NEVER;
    Endpoint listen = new Endpoint.Tcp("127.0.0.1", 0);
    Endpoint upstream = daemon.endpoint();
    IdleGateway gateway;
    Router router;
    private GrpcServer server;
    private EngineClient client;

    RouterRig(Path folder) throws IOException {
        this.folder = folder;
    }

    static SubmitProofRequest post(String vector) {
        byte[] randomness = HexFormat.of().parseHex("1c26c5668e69e892e29576c7d33da04e36d8a234dd4401ca769660d3f6211133");
        byte[] none = new byte[0];
        Payload entries = Payload.vanillaFile(VECTORS.resolve("requests/" + vector + "/vanilla.json"));
        return EngineClient.message(
                        new ProofRequest(ProofKind.WINDOW_POST, 10, 1000, 0, 0, randomness, none, none, none, entries))
                .toBuilder()
                .setRequestId("wdpost-1000-0-[28 38 197 102 142 105 232 146]")
                .build();
    }

    static ByteString proof(String vector) {
        try {
            return ByteString.copyFrom(Files.readAllBytes(VECTORS.resolve("requests/" + vector + "/unblinded.proof")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RouterRig start(String routes) throws IOException {
        gateway = IdleGateway.open(GatewaySettings.temporary(), new ParameterStore(keys, true));
        var settings = new UpstreamSettings(
                upstream,
                Routes.all(Route.MIRROR).with(routes),
                Stream.of(ProofKind.values()).collect(Collectors.toMap(kind -> kind, _ -> late)));
        var timeouts = new Timeouts(toTake, toTake, Duration.ofMillis(100), Duration.ofMillis(50), NEVER);
        router = new Router(settings, gateway.service(), folder, _ -> obstacle, timeouts);
        var listener = new ListenerSettings(listen, Optional.empty(), Optional.empty(), List.of(), 1 << 20, NEVER);
        server = GrpcServer.start(
                listener, listener.newIntake(gateway.service()), gateway.service(), ProverPool.NONE, router, List.of());
        client = EngineClient.plain(server.endpoint());
        return this;
    }

    Endpoint endpoint() {
        return server.endpoint();
    }

    ProvingEngineGrpc.ProvingEngineBlockingStub engine() {
        return ProvingEngineGrpc.newBlockingStub(client.channel());
    }

    AwaitProofResponse prove(SubmitProofRequest request) {
        return engine().prove(wrap(request)).getResult();
    }

    Future<ProveResponse> proveLater(SubmitProofRequest request) {
        return ProvingEngineGrpc.newFutureStub(client.channel()).prove(wrap(request));
    }

    static ProveRequest wrap(SubmitProofRequest request) {
        return ProveRequest.newBuilder().setSubmit(request).build();
    }

    Comparison.Kind posts() {
        return router.comparison().kinds().get(ProofKind.WINDOW_POST.ordinal());
    }

    double intakeBytes(String lane) {
        return gateway.service()
                .metrics()
                .registry()
                .get("sluice.intake.bytes")
                .tag("lane", lane)
                .gauge()
                .value();
    }

    /** As a fault would. The port and the store stay. */
    void stopActors() {
        gateway.system().terminate();
        gateway.system().getWhenTerminated().toCompletableFuture().join();
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
            server.close();
            router.close();
            gateway.close();
        }
        daemon.close();
    }
}
