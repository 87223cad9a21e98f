package sluice.gateway.cuzk;

import io.grpc.MethodDescriptor;
import io.grpc.netty.shaded.io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiator.ProtocolNegotiator;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Connection;
import io.grpc.netty.shaded.io.netty.util.AsciiString;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import sluice.gateway.intake.Intake;

/**
 * Puts a {@link Connection} in front of gRPC on each socket, and bounds their number. A newcomer is never refused, since
 * it may bring a PoSt: an older connection is closed for it. Those that have made no call that needs the token are
 * counted apart, so that they can only crowd out each other.
 */
final class Connections implements ProtocolNegotiator {
    static final int MAX_STRANGERS = 256;
    static final int MAX_CLIENTS = 1024;

    private final ProtocolNegotiator transport;
    private final Intake intake;
    private final Map<String, MethodDescriptor<?, ?>> methodsByPath;
    private final OwnCalls ownCalls;
    private final SequencedMap<Channel, Http2Connection> strangers = new LinkedHashMap<>();
    private final SequencedMap<Channel, Http2Connection> clients = new LinkedHashMap<>();

    /** @param transport plaintext or TLS */
    Connections(
            ProtocolNegotiator transport,
            Intake intake,
            Map<String, MethodDescriptor<?, ?>> methodsByPath,
            OwnCalls ownCalls) {
        this.transport = transport;
        this.intake = intake;
        this.methodsByPath = methodsByPath;
        this.ownCalls = ownCalls;
    }

    OwnCalls ownCalls() {
        return ownCalls;
    }

    @Override
    public ChannelHandler newHandler(GrpcHttp2ConnectionHandler grpc) {
        grpc.decoder().frameListener(new Connection(grpc, intake, methodsByPath, this));
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void handlerAdded(ChannelHandlerContext context) {
                Channel channel = context.channel();
                opened(channel, grpc.connection());
                var _ = channel.closeFuture().addListener(_ -> forget(channel));
                context.pipeline().replace(this, null, transport.newHandler(grpc));
            }
        };
    }

    /** @param admitted whether the call passed every guard, the token's included */
    synchronized void called(Channel channel, boolean admitted) {
        Http2Connection stranger = strangers.get(channel);
        if (stranger != null && admitted) {
            strangers.remove(channel);
            if (clients.size() >= MAX_CLIENTS) {
                close(idlestClient(), MAX_CLIENTS + " others are open");
            }
            clients.put(channel, stranger);
        } else if (!admitted && !channel.isWritable()) {
            close(channel, "it makes calls and does not read their answers");
        }
    }

    private synchronized void opened(Channel channel, Http2Connection http) {
        if (strangers.size() >= MAX_STRANGERS) {
            close(strangers.firstEntry().getKey(), MAX_STRANGERS + " others are open");
        }
        strangers.put(channel, http);
    }

    /** The oldest of those with fewest calls. The counts are other threads', and only a hint. */
    private Channel idlestClient() {
        return Collections.min(
                        clients.entrySet(),
                        Comparator.comparingInt(open -> open.getValue().numActiveStreams()))
                .getKey();
    }

    /** At the socket, since gRPC's own handler would wait for the calls to end. */
    private void close(Channel channel, String reason) {
        forget(channel);
        intake.refusals().write("connection", "closed the connection from " + channel.remoteAddress() + ": " + reason);
        ChannelHandlerContext first = channel.pipeline().firstContext();
        var _ = first == null ? channel.close() : first.close();
    }

    private synchronized void forget(Channel channel) {
        strangers.remove(channel);
        clients.remove(channel);
    }

    @Override
    public AsciiString scheme() {
        return transport.scheme();
    }

    @Override
    public void close() {
        transport.close();
    }
}
