package sluice.gateway.cuzk;

import com.google.common.base.Throwables;
import cuzk.v1.ProvingEngineGrpc;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiator.ProtocolNegotiator;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiators;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import sluice.gateway.ProvingService;
import sluice.groth16.SluiceException;

/** Serves {@code cuzk.v1.ProvingEngine}, with health and reflection. It takes calls whether or not provers are up. */
public final class GrpcServer implements AutoCloseable {
    /** The limit of Curio's client. */
    static final int MAX_MESSAGE_BYTES = 256 << 20;

    private static final Duration LAST_ANSWERS = Duration.ofSeconds(2);

    private final HealthStatusManager health = new HealthStatusManager();
    private final EventLoopGroup loops = EventLoops.create("grpc-server");
    private final ProvingEngine engine;
    private final Server server;
    private final Endpoint endpoint;

    private GrpcServer(ListenerSettings settings, ProvingService service, List<ServerServiceDefinition> others) {
        engine = new ProvingEngine(service);
        setReady(false);
        Optional<InheritedSocket> inherited = InheritedSocket.find();
        try {
            NettyServerBuilder builder = inherited.isPresent() ? inherited.get().builder() : bind(settings.endpoint());
            server = configure(builder.addServices(others), settings, service).start();
        } catch (IOException | RuntimeException e) {
            EventLoops.stop(loops);
            Throwables.throwIfInstanceOf(e, SluiceException.class);
            throw new SluiceException(
                    "cannot listen on " + settings.endpoint() + ": "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
        Endpoint asked = inherited.map(InheritedSocket::endpoint).orElse(settings.endpoint());
        endpoint = asked instanceof Endpoint.Tcp tcp ? new Endpoint.Tcp(tcp.host(), server.getPort()) : asked;
    }

    /** Starts listening. The health service says NOT_SERVING until {@link #setReady}. */
    public static GrpcServer start(ListenerSettings settings, ProvingService service) {
        return start(settings, service, List.of());
    }

    /** The same, with other services behind the same guards. */
    public static GrpcServer start(
            ListenerSettings settings, ProvingService service, List<ServerServiceDefinition> others) {
        return new GrpcServer(settings, service, others);
    }

    private static NettyServerBuilder bind(Endpoint endpoint) throws IOException {
        endpoint.checkListenable();
        return switch (endpoint) {
            case Endpoint.Tcp tcp ->
                NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getByName(tcp.host()), tcp.port()))
                        .channelType(NioServerSocketChannel.class);
            case Endpoint.Unix unix ->
                NettyServerBuilder.forAddress(vacate(unix.path()))
                        .channelType(NioServerDomainSocketChannel.class)
                        .withChildOption(ChannelOption.SO_KEEPALIVE, null); // gRPC sets it, and Netty would warn.
        };
    }

    /** Removes the socket that a killed server left behind, but not a live one. */
    private static UnixDomainSocketAddress vacate(Path path) throws IOException {
        var address = UnixDomainSocketAddress.of(path);
        if (!Files.exists(path)) {
            Files.createDirectories(path.toAbsolutePath().resolve("..").normalize());
        } else {
            try (var _ = SocketChannel.open(address)) {
                throw new IOException("another server is listening there");
            } catch (ConnectException nobodyListens) {
                Files.delete(path);
            }
        }
        return address;
    }

    @SuppressWarnings("deprecation") // Older tools, such as many installed grpcurls, know only the v1alpha reflection.
    private Server configure(NettyServerBuilder builder, ListenerSettings settings, ProvingService service) {
        var gate = new IntakeGate(
                settings.intakeBytes(),
                settings.receiveTimeout(),
                service.metrics().registry());
        return builder.bossEventLoopGroup(loops)
                .workerEventLoopGroup(loops)
                .protocolNegotiator(Previews.collectingOn(negotiator(settings)))
                .addStreamTracerFactory(Previews.tracers())
                .flowControlWindow(IntakeGate.WINDOW_BYTES)
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                // Curio sends no pings, so this is how a caller whose machine died is found to have gone.
                .keepAliveTime(1, TimeUnit.MINUTES)
                .permitKeepAliveTime(10, TimeUnit.SECONDS)
                .addService(engine)
                .addService(health.getHealthService())
                .addService(ProtoReflectionServiceV1.newInstance())
                .addService(ProtoReflectionService.newInstance())
                // The interceptor that is added last runs first.
                .intercept(gate)
                .intercept(new AccessControl(settings.access()))
                .build();
    }

    private static ProtocolNegotiator negotiator(ListenerSettings settings) {
        return settings.tls()
                .map(tls -> InternalProtocolNegotiators.serverTls(tls.context()))
                .orElseGet(InternalProtocolNegotiators::serverPlaintext);
    }

    /** Where it listens, with the real port if 0 was asked for. */
    public Endpoint endpoint() {
        return endpoint;
    }

    /** Sets what the health service reports. Calls are taken and held either way. */
    public void setReady(boolean ready) {
        ServingStatus status = ready ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
        health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
        health.setStatus(ProvingEngineGrpc.SERVICE_NAME, status);
    }

    /** Takes no new calls and tells clients to go elsewhere. Calls that have begun are still answered. */
    public synchronized void shutdown() {
        if (!server.isShutdown()) {
            health.enterTerminalState();
            server.shutdown();
        }
    }

    /** Waits, after {@link #shutdown}, until every call has been answered; false if the time ran out first. */
    public boolean awaitCalls(Duration limit) {
        try {
            return server.awaitTermination(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Leaves a moment for answers that are on their way, and then ends all calls. Their jobs stay in the store. */
    @Override
    public void close() {
        shutdown();
        if (!awaitCalls(LAST_ANSWERS)) {
            engine.dismissCallers();
        }
        if (!awaitCalls(LAST_ANSWERS)) {
            server.shutdownNow();
            awaitCalls(LAST_ANSWERS);
        }
        EventLoops.stop(loops);
    }
}
