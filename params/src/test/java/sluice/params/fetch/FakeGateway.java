package sluice.params.fetch;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on loopback that gives its scripted answers first, and then its usual one. It can play a proxy too. */
final class FakeGateway implements AutoCloseable {
    interface Answer {
        void give(HttpExchange exchange) throws IOException, InterruptedException;
    }

    final Queue<Answer> script = new ConcurrentLinkedQueue<>();
    final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
    volatile Answer usual;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    FakeGateway(byte[] content) throws IOException {
        usual = ranges(content, Integer.MAX_VALUE);
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            requests.add(exchange);
            try (exchange) {
                Answer scripted = script.poll();
                (scripted == null ? usual : scripted).give(exchange);
            } catch (InterruptedException _) {
                // The test is over.
            }
        });
        server.start();
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    static int from(HttpExchange exchange) {
        return bound(exchange, 1);
    }

    /** Honours the range, but breaks the connection after so many bytes. */
    static Answer ranges(byte[] content, int mostBytes) {
        return exchange -> {
            int from = from(exchange);
            int length = Math.min(bound(exchange, 2) + 1, content.length) - from;
            if (length <= 0) {
                status(416, "Content-Range", "bytes */" + content.length).give(exchange);
                return;
            }
            exchange.getResponseHeaders()
                    .add("Content-Range", "bytes %d-%d/%d".formatted(from, from + length - 1, content.length));
            exchange.sendResponseHeaders(206, length);
            exchange.getResponseBody().write(content, from, Math.min(length, mostBytes));
            exchange.getResponseBody().flush();
        };
    }

    static Answer status(int status, String... header) {
        return body(status, new byte[0], header);
    }

    static Answer body(int status, byte[] body, String... header) {
        return exchange -> {
            if (header.length > 0) {
                exchange.getResponseHeaders().add(header[0], header[1]);
            }
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        };
    }

    private static int bound(HttpExchange exchange, int index) {
        return Integer.parseInt(exchange.getRequestHeaders().getFirst("Range").split("[=-]", -1)[index]);
    }
}
