package sluice.gateway.cuzk;

import com.google.common.base.Throwables;
import cuzk.v1.ProvingEngineGrpc;
import io.grpc.BindableService;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiator.ProtocolNegotiator;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiators;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.gateway.ProvingService;
import sluice.gateway.intake.Intake;
import sluice.groth16.SluiceException;

/** Serves {@code cuzk.v1.ProvingEngine}, with health and reflection. It takes calls whether or not provers are up. */
public final class GrpcServer implements AutoCloseable {
    /** More than the spool holds of PoRep. Past it Curio's client would make a PoSt queue behind its sealing calls. */
    private static final int MAX_CALLS_PER_CONNECTION = 16_384;

    private static final Duration HANDSHAKE = Duration.ofSeconds(10);
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(1);

    private final HealthStatusManager health = new HealthStatusManager();
    private final EventLoopGroup loops = EventLoops.create("grpc-server");
    private final ServerServiceDefinition engine;
    private final CallGate gate = new CallGate();
    private final Server server;
    private final ListeningSocket socket;
    private final OwnCalls ownCalls;

    private GrpcServer(
            ListenerSettings settings,
            Intake intake,
            ProvingService service,
            ProverPool provers,
            Forwarding forwarding,
            List<ServerServiceDefinition> others) {
        GrpcLog.install();
        engine = ServerInterceptors.intercept(
                new ProvingEngine(service, provers, forwarding), forwarding.interceptors());
        setReady(false);
        try {
            List<ServerServiceDefinition> services = services(others);
            ProtocolNegotiator transport = transport(settings);
            ownCalls = new OwnCalls(settings);
            var connections = new Connections(transport, intake, methodsByPath(services), ownCalls);
            socket = ListeningSocket.open(settings.endpoint());
            server = configure(socket.builder().addServices(services), connections)
                    .start();
        } catch (IOException | RuntimeException e) {
            EventLoops.stop(loops);
            Throwables.throwIfInstanceOf(e, SluiceException.class);
            throw new SluiceException(
                    "cannot listen on " + settings.endpoint() + ": "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }

    /** Starts listening, as a gateway's only door. The health service says NOT_SERVING until {@link #setReady}. */
    public static GrpcServer start(ListenerSettings settings, ProvingService service) {
        return start(settings, settings.newIntake(service), service, ProverPool.NONE, Forwarding.NONE, List.of());
    }

    /** The same, with provers and an upstream, with an intake that other doors may share, and with other services behind it. */
    public static GrpcServer start(
            ListenerSettings settings,
            Intake intake,
            ProvingService service,
            ProverPool provers,
            Forwarding forwarding,
            List<ServerServiceDefinition> others) {
        return new GrpcServer(settings, intake, service, provers, forwarding, others);
    }

    @SuppressWarnings("deprecation") // Older tools, such as many installed grpcurls, know only the v1alpha reflection.
    private List<ServerServiceDefinition> services(List<ServerServiceDefinition> others) {
        Stream<BindableService> own = Stream.of(
                health.getHealthService(),
                ProtoReflectionServiceV1.newInstance(),
                ProtoReflectionService.newInstance());
        return Stream.of(Stream.of(engine), own.map(BindableService::bindService), others.stream())
                .flatMap(part -> part)
                .toList();
    }

    private static Map<String, MethodDescriptor<?, ?>> methodsByPath(List<ServerServiceDefinition> services) {
        return services.stream()
                .flatMap(service -> service.getServiceDescriptor().getMethods().stream())
                .collect(Collectors.toMap(method -> "/" + method.getFullMethodName(), method -> method));
    }

    private static ProtocolNegotiator transport(ListenerSettings settings) {
        return settings.tls()
                .map(tls -> InternalProtocolNegotiators.serverTls(tls.context()))
                .orElseGet(InternalProtocolNegotiators::serverPlaintext);
    }

    private Server configure(NettyServerBuilder builder, Connections connections) {
        return builder.bossEventLoopGroup(loops)
                .workerEventLoopGroup(loops)
                .protocolNegotiator(connections)
                .addStreamTracerFactory(gate)
                .intercept(gate)
                .flowControlWindow(Connection.WINDOW_BYTES)
                .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
                .handshakeTimeout(HANDSHAKE.toSeconds(), TimeUnit.SECONDS)
                // Curio sends no pings, so this is how a caller that died, or stopped in mid-frame, is found to have
                // gone.
                .keepAliveTime(1, TimeUnit.MINUTES)
                .permitKeepAliveTime(10, TimeUnit.SECONDS)
                .build();
    }

    /** Where it listens, with the real port if 0 was asked for. */
    public Endpoint endpoint() {
        return socket.endpoint();
    }

    /** A new connection to this port, whose {@code Prove} calls are canaries. */
    public EngineClient connectCanary() {
        return ownCalls.connect(socket.address());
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
            gate.dismissCallers();
        }
        if (!awaitCalls(LAST_ANSWERS)) {
            server.shutdownNow();
            awaitCalls(LAST_ANSWERS);
        }
        EventLoops.stop(loops);
    }
}
