package sluice.gateway.cuzk;

import com.google.common.base.Throwables;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.ProvingEngineGrpc.ProvingEngineBlockingStub;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.intake.Access;
import sluice.groth16.SluiceException;

/** One connection to a Sluice gateway or a cuzk daemon. It is made on the first call, and threads may share it. */
public final class EngineClient implements AutoCloseable {
    private final Endpoint endpoint;
    private final String advice;
    private final EventLoopGroup loops = EventLoops.create("grpc-client");
    private final ManagedChannel connection;
    private final Channel channel;

    /**
     * @param trusted for TLS, a PEM file with the certificate of the server or of its authority
     * @param advice ends the message that says the server cannot be reached
     */
    public EngineClient(Endpoint endpoint, Optional<Path> trusted, Optional<String> token, String advice) {
        this(
                endpoint,
                trusted.map(EngineClient::tls).orElseGet(InsecureChannelCredentials::create),
                headers(token),
                advice);
    }

    /** @param headers go with every call */
    EngineClient(Endpoint endpoint, ChannelCredentials credentials, Metadata headers, String advice) {
        this.endpoint = endpoint;
        this.advice = advice;
        try {
            connection = builder(endpoint, credentials)
                    .eventLoopGroup(loops)
                    .proxyDetector(_ -> null)
                    .disableRetry()
                    .build();
        } catch (IllegalArgumentException e) {
            throw new SluiceException("cannot connect to " + endpoint + ": " + e.getMessage(), e);
        }
        channel = ClientInterceptors.intercept(connection, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    /** Plaintext without credentials, as Curio connects. */
    public static EngineClient plain(Endpoint endpoint) {
        return new EngineClient(endpoint, Optional.empty(), Optional.empty(), "");
    }

    static Metadata headers(Optional<String> token) {
        var headers = new Metadata();
        token.ifPresent(secret -> headers.put(
                Metadata.Key.of(CallGate.AUTHORIZATION.toString(), Metadata.ASCII_STRING_MARSHALLER),
                Access.bearer(secret)));
        return headers;
    }

    private static NettyChannelBuilder builder(Endpoint endpoint, ChannelCredentials credentials) {
        return switch (endpoint) {
            case Endpoint.Tcp tcp ->
                NettyChannelBuilder.forAddress(tcp.host(), tcp.port(), credentials)
                        .channelType(NioSocketChannel.class);
            case Endpoint.Unix unix ->
                NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(unix.path()), credentials)
                        .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
                        .withOption(ChannelOption.SO_KEEPALIVE, null) // gRPC sets it, and Netty would warn.
                        .overrideAuthority("localhost");
        };
    }

    private static ChannelCredentials tls(Path trusted) {
        try {
            return TlsChannelCredentials.newBuilder()
                    .trustManager(trusted.toFile())
                    .build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A request as it is sent, with its payload read into memory and without an id. */
    public static SubmitProofRequest message(ProofRequest request) {
        return CuzkMessages.message(request);
    }

    /** For making other stubs. */
    public Channel channel() {
        return channel;
    }

    /** If the server could not be reached, tries again now. Left to itself gRPC would wait for up to two minutes. */
    public void retryNow() {
        connection.resetConnectBackoff();
    }

    /** Makes a call, and turns a gRPC error into one line that names the server and the cause. */
    public <R> R call(Function<ProvingEngineBlockingStub, R> rpc) {
        try {
            return rpc.apply(ProvingEngineGrpc.newBlockingStub(channel));
        } catch (StatusRuntimeException e) {
            Status status = e.getStatus();
            if (status.getCode() == Status.Code.UNAVAILABLE) {
                throw new SluiceException(
                        "cannot reach " + endpoint + ": "
                                + Throwables.getRootCause(e).getMessage() + advice,
                        e);
            }
            throw new SluiceException(endpoint + " answered " + status.getCode() + ": " + status.getDescription(), e);
        }
    }

    @Override
    public void close() {
        try {
            connection.shutdownNow().awaitTermination(1, TimeUnit.SECONDS); // It needs its threads until then.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        EventLoops.stop(loops);
    }
}
