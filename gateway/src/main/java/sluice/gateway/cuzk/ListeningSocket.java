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
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The socket that a gateway accepts callers on: its own, or one that this process was given as its standard input, as by
 * systemd's {@code StandardInput=socket}. The giver keeps that one open, so a caller that comes between two processes
 * waits in its backlog and is not refused.
 */
public final class ListeningSocket {
    private static final int BACKLOG = 4096;

    private final ServerSocketChannel socket;
    private final SocketAddress address;
    private final Optional<Endpoint> asked;

    /** @param asked empty if it is inherited */
    private ListeningSocket(ServerSocketChannel socket, Optional<Endpoint> asked) throws IOException {
        this.socket = socket;
        this.address = socket.getLocalAddress();
        this.asked = asked;
    }

    public static boolean isInherited() {
        try {
            return System.inheritedChannel() instanceof ServerSocketChannel;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The inherited socket if there is one, and otherwise a new one at {@code endpoint}. */
    static ListeningSocket open(Endpoint endpoint) throws IOException {
        if (System.inheritedChannel() instanceof ServerSocketChannel inherited) {
            return new ListeningSocket(inherited, Optional.empty());
        }
        endpoint.checkListenable();
        SocketAddress address = switch (endpoint) {
            case Endpoint.Tcp tcp -> new InetSocketAddress(tcp.host(), tcp.port());
            case Endpoint.Unix unix -> vacate(unix.path());
        };
        ServerSocketChannel socket = endpoint instanceof Endpoint.Unix
                ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                : ServerSocketChannel.open();
        try {
            return new ListeningSocket(socket.bind(address, BACKLOG), Optional.of(endpoint));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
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

    /** With the real port if 0 was asked for. */
    Endpoint endpoint() {
        return address instanceof InetSocketAddress tcp
                ? new Endpoint.Tcp(
                        asked.orElse(null) instanceof Endpoint.Tcp named ? named.host() : tcp.getHostString(),
                        tcp.getPort())
                : new Endpoint.Unix(((UnixDomainSocketAddress) address).getPath());
    }

    SocketAddress address() {
        return address;
    }

    NettyServerBuilder builder() {
        return NettyServerBuilder.forAddress(address)
                .channelFactory(Acceptor::new)
                .withChildOption(ChannelOption.SO_KEEPALIVE, address instanceof InetSocketAddress ? true : null);
    }

    /**
     * Netty's own server channels would bind the socket and close it. An inherited one is bound already, and closing it
     * would make the JDK close standard error too, and so end the log.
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
        protected void doClose() throws IOException {
            boolean own = open && asked.isPresent();
            open = false;
            if (own) {
                if (address instanceof UnixDomainSocketAddress unix) {
                    Files.deleteIfExists(unix.getPath());
                }
                socket.close();
            }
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
