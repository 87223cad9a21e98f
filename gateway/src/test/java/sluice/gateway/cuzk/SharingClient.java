package sluice.gateway.cuzk;

import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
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
import java.util.IdentityHashMap;
import java.util.concurrent.CompletableFuture;

/**
 * Calls SubmitProof over plain HTTP/2, sending one copy of a payload under many ids. A gRPC client would buffer each
 * call's message, which for 200 full-size requests is 10 GB.
 */
final class SharingClient implements AutoCloseable {
    private final EventLoopGroup loops = EventLoops.create("sharing-client");
    private final IdentityHashMap<SubmitProofRequest, ByteBuf> bodies = new IdentityHashMap<>();
    private final Channel connection;

    SharingClient(Endpoint.Tcp server) {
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

    /** Completes with the call's grpc-status. Protobuf messages merge when they are joined, so the id goes in front. */
    CompletableFuture<String> submit(String id, SubmitProofRequest withoutId) {
        ByteBuf body = bodies.computeIfAbsent(
                withoutId,
                _ -> Unpooled.directBuffer(withoutId.getSerializedSize()).writeBytes(withoutId.toByteArray()));
        byte[] idField =
                SubmitProofRequest.newBuilder().setRequestId(id).build().toByteArray();
        ByteBuf head = Unpooled.buffer()
                .writeBoolean(false)
                .writeInt(idField.length + body.readableBytes())
                .writeBytes(idField);
        var headers = new DefaultHttp2Headers()
                .method("POST")
                .scheme("http")
                .authority("localhost")
                .path("/" + ProvingEngineGrpc.getSubmitProofMethod().getFullMethodName())
                .add("content-type", "application/grpc")
                .add("te", "trailers");
        var status = new CompletableFuture<String>();
        Channel stream = new Http2StreamChannelBootstrap(connection)
                .handler(new Trailers(status))
                .open()
                .syncUninterruptibly()
                .getNow();
        var _ = stream.write(new DefaultHttp2HeadersFrame(headers));
        var _ = stream.write(new DefaultHttp2DataFrame(head));
        var _ = stream.writeAndFlush(new DefaultHttp2DataFrame(body.retainedDuplicate(), true));
        return status;
    }

    @Override
    public void close() {
        EventLoops.stop(loops);
    }

    private static final class Trailers extends SimpleChannelInboundHandler<Object> {
        private final CompletableFuture<String> status;

        Trailers(CompletableFuture<String> status) {
            this.status = status;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object frame) {
            if (frame instanceof Http2HeadersFrame trailers && trailers.isEndStream()) {
                status.complete(String.valueOf(trailers.headers().get("grpc-status")));
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            status.complete("cut off");
        }
    }
}
