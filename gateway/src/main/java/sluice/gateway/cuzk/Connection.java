package sluice.gateway.cuzk;

import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2CodecUtil;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Connection;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Error;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Exception;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Headers;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2LocalFlowController;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Stream;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import sluice.gateway.intake.Intake;
import sluice.gateway.intake.Traffic;

/**
 * One caller's HTTP/2 frames, before gRPC sees them.
 *
 * <p>gRPC shows nothing of a message until it has buffered all of it, and Curio sends every kind of proof to one method
 * over one connection. So the data goes to an {@link InboundCall} instead, and gRPC hears only that a message has come.
 * A caller can send no more than its stream's flow-control window, which opens as the call's lane gives it room.
 * Everything here runs on the connection's thread.
 */
final class Connection extends Http2FrameListenerDecorator {
    /** What a call can send before it has any room. It is HTTP/2's own first window, which no server can lower in time. */
    static final int WINDOW_BYTES = Http2CodecUtil.DEFAULT_WINDOW_SIZE;

    /** The window doubles up to this, or a large request would take a thousand round trips. */
    private static final int WIDEST_WINDOW_BYTES = WINDOW_BYTES << 6;

    private final GrpcHttp2ConnectionHandler grpc;
    private final Intake intake;
    private final Map<String, MethodDescriptor<?, ?>> methodsByPath;
    private final Connections all;
    private final Http2Connection.PropertyKey streamKey;

    Connection(
            GrpcHttp2ConnectionHandler grpc,
            Intake intake,
            Map<String, MethodDescriptor<?, ?>> methodsByPath,
            Connections all) {
        super(grpc.decoder().frameListener());
        this.grpc = grpc;
        this.intake = intake;
        this.methodsByPath = methodsByPath;
        this.all = all;
        this.streamKey = grpc.connection().newKey();
        grpc.connection().addListener(new Http2ConnectionAdapter() {
            @Override
            public void onStreamHalfClosed(Http2Stream stream) {
                if (stream.getProperty(streamKey) instanceof Stream open
                        && stream.state() == Http2Stream.State.HALF_CLOSED_LOCAL) {
                    open.after(CompletableFuture.completedFuture(null), open::reset);
                }
            }

            @Override
            public void onStreamClosed(Http2Stream stream) {
                if (stream.getProperty(streamKey) instanceof Stream open) {
                    open.call.close();
                }
            }
        });
    }

    @Override
    public void onHeadersRead(
            ChannelHandlerContext context,
            int streamId,
            Http2Headers headers,
            int dependency,
            short weight,
            boolean exclusive,
            int padding,
            boolean end)
            throws Http2Exception {
        Http2Stream http = grpc.connection().stream(streamId);
        if (http.getProperty(streamKey) != null) {
            throw Http2Exception.streamError(streamId, Http2Error.PROTOCOL_ERROR, "a call has no trailers");
        }
        var stream = new Stream(context, http, admit(context, headers));
        http.setProperty(streamKey, stream);
        if (!CallGate.starting(
                stream.call,
                () -> listener.onHeadersRead(
                        context, streamId, headers, dependency, weight, exclusive, padding, false))) {
            stream.call.refuse(Status.INTERNAL.withDescription("its headers are not those of a gRPC call"));
        }
        if (end) {
            stream.end();
        }
    }

    @Override
    public int onDataRead(ChannelHandlerContext context, int streamId, ByteBuf data, int padding, boolean end)
            throws Http2Exception {
        if (grpc.connection().stream(streamId).getProperty(streamKey) instanceof Stream stream) {
            stream.receive(data, end);
        }
        return padding;
    }

    private InboundCall admit(ChannelHandlerContext context, Http2Headers headers) {
        SocketAddress caller = context.channel().remoteAddress();
        String from = caller instanceof InetSocketAddress tcp ? tcp.getAddress().getHostAddress() : "the unix socket";
        String path = String.valueOf(headers.path());
        String encoding = Objects.toString(headers.get(CallGate.ENCODING), "identity");
        MethodDescriptor<?, ?> method = methodsByPath.get(path);
        var call =
                new InboundCall(intake, path + " from " + from, all.ownCalls().includes(headers));
        boolean open = method != null && InboundCall.traffic(method) == Traffic.PUBLIC;
        if (method == null) {
            call.refuse(Status.UNIMPLEMENTED.withDescription("there is no such method"));
        } else if (!call.isCanary() && !intake.access().allowsNetworkOf(caller)) {
            call.refuse(Status.PERMISSION_DENIED.withDescription(from + " is not in an allowed network"));
        } else if (!open && !intake.access().accepts(headers.get(CallGate.AUTHORIZATION))) {
            call.refuse(Status.UNAUTHENTICATED.withDescription("the token is missing or wrong"));
        } else if (!encoding.equals("identity") && !encoding.equals("gzip")) {
            call.refuse(Status.UNIMPLEMENTED.withDescription("the only compression is gzip"));
        } else {
            call.admit(method, encoding.equals("gzip"));
        }
        all.called(context.channel(), !open && !call.refusal().isDone());
        return call;
    }

    private interface Step {
        void run() throws Http2Exception;
    }

    private final class Stream {
        private final ChannelHandlerContext context;
        private final Http2Stream http;
        private final InboundCall call;
        private long received;
        private long returned;
        private boolean asking;

        Stream(ChannelHandlerContext context, Http2Stream http, InboundCall call) {
            this.context = context;
            this.http = http;
            this.call = call;
            after(call.refusal(), call::close); // Its stream stays open for as long as the caller does not read.
        }

        void receive(ByteBuf data, boolean end) throws Http2Exception {
            received += data.readableBytes();
            for (int messages = call.receive(data); messages > 0; messages--) {
                tellGrpc(Unpooled.wrappedBuffer(new byte[Frame.PREFIX_BYTES]), false); // An empty one stands in.
            }
            if (end) {
                end();
            } else {
                askForRoom();
            }
        }

        void end() {
            CompletableFuture<Boolean> ready = call.end();
            after(ready, () -> {
                if (ready.join()) {
                    tellGrpc(Unpooled.EMPTY_BUFFER, true);
                }
            });
        }

        /** Once half of the window is used, which is also when Netty would send an update. */
        private void askForRoom() {
            int window = flow().initialWindowSize(http);
            if (asking || !call.expectsMore() || 2 * (received - returned) <= window) {
                return;
            }
            asking = true;
            long upTo = received;
            int wider = Math.min(2 * window, WIDEST_WINDOW_BYTES);
            after(call.roomFor(upTo + wider), () -> {
                // gRPC refills the connection's window as data arrives, so only the streams' windows bound memory.
                Http2Stream whole = grpc.connection().connectionStream();
                flow().incrementWindowSize(whole, WIDEST_WINDOW_BYTES - flow().initialWindowSize(whole));
                flow().consumeBytes(http, (int) (upTo - returned));
                flow().incrementWindowSize(http, wider - window);
                returned = upTo;
                asking = false;
                tellGrpc(Unpooled.EMPTY_BUFFER, false); // Its keep-alive counts this as a sign of life.
                askForRoom();
            });
        }

        /** Once the call is answered, a caller that is still sending is told to stop. */
        void reset() {
            var _ = grpc.resetStream(context, http.id(), Http2Error.NO_ERROR.code(), context.newPromise());
        }

        /** Runs a step on the connection's thread, if the stream is still there. */
        void after(CompletableFuture<?> event, Step step) {
            var _ = event.thenRunAsync(
                    () -> {
                        try {
                            if (http.state() != Http2Stream.State.CLOSED) {
                                step.run();
                                grpc.flush(context);
                            }
                        } catch (Http2Exception | RuntimeException e) {
                            grpc.onError(context, false, e);
                        }
                    },
                    context.executor());
        }

        private void tellGrpc(ByteBuf data, boolean end) throws Http2Exception {
            if (!call.refusal().isDone()) {
                listener.onDataRead(context, http.id(), data, 0, end);
            }
        }

        private Http2LocalFlowController flow() {
            return grpc.connection().local().flowController();
        }
    }
}
