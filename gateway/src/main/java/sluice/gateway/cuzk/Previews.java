package sluice.gateway.cuzk;

import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.netty.shaded.io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiator.ProtocolNegotiator;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Connection;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Exception;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2FrameListener;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Headers;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2LocalFlowController;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Stream;
import io.grpc.netty.shaded.io.netty.util.AsciiString;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Gives each call a {@link Preview} of its request.
 *
 * <p>gRPC shows nothing of a message until it has buffered all of it, and Curio sends every kind of proof to one method
 * over one connection. Telling a PoSt from 200 sealing requests therefore takes a look at the HTTP/2 frames. This class
 * reads them and changes none, and is the one place that depends on grpc-netty's internal interface.
 */
final class Previews {
    private static final Context.Key<CompletableFuture<Preview>> OF_CALL = Context.key("preview");

    /** Bound while gRPC handles a stream's headers, which is when it makes that stream's tracers. */
    private static final ScopedValue<CompletableFuture<Preview>> OF_NEW_STREAM = ScopedValue.newInstance();

    private Previews() {}

    /** The preview of the call being started. It never completes if the caller sends no message. */
    static CompletableFuture<Preview> ofCurrentCall() {
        return OF_CALL.get();
    }

    /** Makes every connection that {@code negotiator} sets up collect previews. */
    static ProtocolNegotiator collectingOn(ProtocolNegotiator negotiator) {
        return new ProtocolNegotiator() {
            @Override
            public ChannelHandler newHandler(GrpcHttp2ConnectionHandler grpc) {
                grpc.decoder().frameListener(new FrameWatcher(grpc.decoder().frameListener(), grpc.connection()));
                return negotiator.newHandler(grpc);
            }

            @Override
            public AsciiString scheme() {
                return negotiator.scheme();
            }

            @Override
            public void close() {
                negotiator.close();
            }
        };
    }

    /** Carries each preview from its stream to its call. */
    static ServerStreamTracer.Factory tracers() {
        return new ServerStreamTracer.Factory() {
            @Override
            public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                CompletableFuture<Preview> preview = OF_NEW_STREAM.get();
                return new ServerStreamTracer() {
                    @Override
                    public Context filterContext(Context context) {
                        return context.withValue(OF_CALL, preview);
                    }
                };
            }
        };
    }

    private static final class FrameWatcher extends Http2FrameListenerDecorator {
        /** With the small window that bounds waiting calls, a large request would take hundreds of round trips. */
        private static final int WIDE_WINDOW_BYTES = 4 << 20;

        private final Http2Connection connection;
        private final Http2Connection.PropertyKey headKey;

        FrameWatcher(Http2FrameListener grpc, Http2Connection connection) {
            super(grpc);
            this.connection = connection;
            this.headKey = connection.newKey();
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
            var head = new Head(() -> context.executor().execute(() -> widen(context, streamId)));
            connection.stream(streamId).setProperty(headKey, head);
            ScopedValue.where(OF_NEW_STREAM, head.preview).call(() -> {
                listener.onHeadersRead(context, streamId, headers, dependency, weight, exclusive, padding, end);
                return head;
            });
        }

        @Override
        public int onDataRead(ChannelHandlerContext context, int streamId, ByteBuf data, int padding, boolean end)
                throws Http2Exception {
            Http2Stream stream = connection.stream(streamId);
            Head head = stream.getProperty(headKey);
            if (head != null && head.add(data, end)) {
                stream.removeProperty(headKey);
            }
            return listener.onDataRead(context, streamId, data, padding, end);
        }

        /** gRPC refills the connection's window as data arrives, so only the streams' windows bound memory. */
        private void widen(ChannelHandlerContext context, int streamId) {
            Http2Stream stream = connection.stream(streamId);
            if (stream == null) {
                return;
            }
            Http2LocalFlowController flow = connection.local().flowController();
            try {
                for (Http2Stream narrow : List.of(connection.connectionStream(), stream)) {
                    flow.incrementWindowSize(narrow, WIDE_WINDOW_BYTES - flow.initialWindowSize(narrow));
                }
                context.flush();
            } catch (Http2Exception e) {
                context.pipeline().fireExceptionCaught(e);
            }
        }
    }

    /** The first bytes of one stream, which may come in several frames. */
    private static final class Head {
        final CompletableFuture<Preview> preview = new CompletableFuture<>();
        private final ByteBuffer bytes = ByteBuffer.allocate(Preview.FRAME_HEADER + Preview.HEAD_BYTES);
        private final Runnable widenWindow;

        Head(Runnable widenWindow) {
            this.widenWindow = widenWindow;
        }

        /** Copies from {@code data} without consuming it, and says whether the preview is now complete. */
        boolean add(ByteBuf data, boolean end) {
            bytes.put(data.nioBuffer(data.readerIndex(), Math.min(data.readableBytes(), bytes.remaining())));
            int received = bytes.position() - Preview.FRAME_HEADER;
            if (received < 0) {
                return end && preview.complete(new Preview(0, ByteBuffer.allocate(0), widenWindow));
            }
            boolean enough = end || !bytes.hasRemaining() || received >= bytes.getInt(1);
            return enough && preview.complete(Preview.of(bytes.flip(), widenWindow));
        }
    }
}
