package sluice.gateway.cuzk;

import cuzk.v1.SubmitProofRequest;
import io.grpc.Status;
import io.grpc.netty.shaded.io.netty.bootstrap.Bootstrap;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelInitializer;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.SimpleChannelInboundHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2HeadersFrame;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.concurrent.CompletableFuture;

/** Calls over plain HTTP/2, which can stop halfway, send what no gRPC client would, and share one copy of a payload. */
final class FrameClient implements AutoCloseable {
    private final EventLoopGroup loops = EventLoops.create("frame-client");
    private final IdentityHashMap<SubmitProofRequest, ByteBuf> bodies = new IdentityHashMap<>();
    private final Channel connection;

    FrameClient(Endpoint.Tcp server) {
        connection = new Bootstrap()
                .group(loops)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(Http2FrameCodecBuilder.forClient().build())
                                .addLast(new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()));
                    }
                })
                .connect(server.host(), server.port())
                .syncUninterruptibly()
                .channel();
    }

    /** @param status completes with the call's code and message, as in {@code INVALID_ARGUMENT: why} */
    record Call(Channel stream, CompletableFuture<String> status) {
        Call send(byte[]... parts) {
            var _ = stream.writeAndFlush(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(parts)));
            return this;
        }

        CompletableFuture<String> end() {
            var _ = stream.writeAndFlush(new DefaultHttp2DataFrame(true));
            return status;
        }
    }

    /** What gRPC puts before a message. */
    static byte[] prefix(boolean compressed, int length) {
        return ByteBuffer.allocate(5)
                .put((byte) (compressed ? 1 : 0))
                .putInt(length)
                .array();
    }

    /** Sends the headers alone. {@code more} are names and values in turn. */
    Call open(String method, String... more) {
        var headers = new DefaultHttp2Headers()
                .method("POST")
                .scheme("http")
                .authority("localhost")
                .path("/" + method)
                .add("content-type", "application/grpc")
                .add("te", "trailers");
        for (int i = 0; i < more.length; i += 2) {
            headers.set(more[i], more[i + 1]);
        }
        var status = new CompletableFuture<String>();
        Channel stream = new Http2StreamChannelBootstrap(connection)
                .handler(new Trailers(status))
                .open()
                .syncUninterruptibly()
                .getNow();
        var _ = stream.writeAndFlush(new DefaultHttp2HeadersFrame(headers));
        return new Call(stream, status);
    }

    CompletableFuture<String> call(String method, byte[] message) {
        return open(method).send(prefix(false, message.length), message).end();
    }

    /** Protobuf messages merge when they are joined, so the id goes in front of a body that calls share. */
    CompletableFuture<String> submit(String id, SubmitProofRequest withoutId) {
        ByteBuf body = bodies.computeIfAbsent(
                withoutId,
                _ -> Unpooled.directBuffer(withoutId.getSerializedSize()).writeBytes(withoutId.toByteArray()));
        byte[] idField =
                SubmitProofRequest.newBuilder().setRequestId(id).build().toByteArray();
        Call call = open(Calls.SUBMIT).send(prefix(false, idField.length + body.readableBytes()), idField);
        var _ = call.stream().write(new DefaultHttp2DataFrame(body.retainedDuplicate()));
        return call.end();
    }

    @Override
    public void close() {
        // A loop that is stopped while it is busy may end without closing its sockets.
        if (connection.isOpen()) {
            var _ = connection.pipeline().firstContext().close().awaitUninterruptibly();
        }
        EventLoops.stop(loops);
    }

    private static final class Trailers extends SimpleChannelInboundHandler<Object> {
        private final CompletableFuture<String> status;

        Trailers(CompletableFuture<String> status) {
            this.status = status;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object frame) {
            if (frame instanceof Http2HeadersFrame trailers
                    && trailers.headers().contains("grpc-status")) {
                CharSequence message = trailers.headers().get("grpc-message");
                status.complete(Status.fromCodeValue(trailers.headers().getInt("grpc-status"))
                                .getCode()
                        + (message == null ? "" : ": " + message));
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            status.complete("cut off");
        }
    }
}
