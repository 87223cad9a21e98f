package sluice.gateway.cuzk;

import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelConfig;
import io.grpc.netty.shaded.io.netty.channel.ChannelMetadata;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.ChannelOutboundBuffer;
import io.grpc.netty.shaded.io.netty.channel.DefaultChannelConfig;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.grpc.netty.shaded.io.netty.channel.nio.AbstractNioMessageChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket that this process was given as its standard input, as by systemd's {@code StandardInput=socket}.
 * Its giver keeps it open, so a caller that comes between two processes waits in its backlog and is not refused.
 */
public final class InheritedSocket {
    private final ServerSocketChannel socket;
    private final SocketAddress address;

    private InheritedSocket(ServerSocketChannel socket) throws IOException {
        this.socket = socket;
        this.address = socket.getLocalAddress();
    }

    public static Optional<InheritedSocket> find() {
        try {
            return System.inheritedChannel() instanceof ServerSocketChannel socket
                    ? Optional.of(new InheritedSocket(socket))
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Endpoint endpoint() {
        return address instanceof InetSocketAddress tcp
                ? new Endpoint.Tcp(tcp.getHostString(), tcp.getPort())
                : new Endpoint.Unix(((UnixDomainSocketAddress) address).getPath());
    }

    NettyServerBuilder builder() {
        return NettyServerBuilder.forAddress(address)
                .channelFactory(Acceptor::new)
                .withChildOption(ChannelOption.SO_KEEPALIVE, address instanceof InetSocketAddress ? true : null);
    }

    /**
     * Netty's own server channels would bind the socket, close it and delete its file. This one only accepts. Closing
     * would also make the JDK close standard error, and so end the log.
     */
    private final class Acceptor extends AbstractNioMessageChannel implements ServerChannel {
        private static final ChannelMetadata METADATA = new ChannelMetadata(false);

        private final ChannelConfig config = new DefaultChannelConfig(this);
        private volatile boolean open = true;

        Acceptor() {
            super(null, socket, SelectionKey.OP_ACCEPT);
        }

        @Override
        protected int doReadMessages(List<Object> accepted) throws IOException {
            SocketChannel caller = socket.accept();
            if (caller == null) {
                return 0;
            }
            accepted.add(
                    address instanceof InetSocketAddress
                            ? new NioSocketChannel(this, caller)
                            : new NioDomainSocketChannel(this, caller));
            return 1;
        }

        @Override
        protected void doBind(SocketAddress boundAlready) {}

        @Override
        protected void doClose() {
            open = false;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public boolean isActive() {
            return open;
        }

        @Override
        public ChannelConfig config() {
            return config;
        }

        @Override
        public ChannelMetadata metadata() {
            return METADATA;
        }

        @Override
        protected SocketAddress localAddress0() {
            return address;
        }

        @Override
        protected @Nullable SocketAddress remoteAddress0() {
            return null;
        }

        @Override
        protected boolean doConnect(SocketAddress remote, SocketAddress local) {
            throw new UnsupportedOperationException();
        }

        @Override
        protected void doFinishConnect() {
            throw new UnsupportedOperationException();
        }

        @Override
        protected void doDisconnect() {
            throw new UnsupportedOperationException();
        }

        @Override
        protected boolean doWriteMessage(Object message, ChannelOutboundBuffer buffer) {
            throw new UnsupportedOperationException();
        }
    }
}
