package sluice.dashboard;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * What a caller can cost by sending or reading slowly, or not at all. The JDK's server bounds requests and connections
 * itself. Its bound on answers would also end a preload, so the time for sending one is bounded here.
 */
final class HttpLimits {
    static final Duration REQUEST_TIME = Duration.ofSeconds(5);
    static final Duration SEND_TIME = Duration.ofSeconds(10);
    static final int CONNECTIONS = 1024;
    static final int HEADER_BYTES = 16 << 10;

    /** Answers that are being made or sent are bounded for each kind, so that a flood of one leaves room for the others. */
    enum Lane {
        API(64),
        METRICS(16),
        ORDERS(32);

        final int width;

        Lane(int width) {
            this.width = width;
        }
    }

    private final Map<Lane, Semaphore> room = new EnumMap<>(Lane.class);

    /** Make this before the process's first server, which is when the JDK reads these properties. */
    HttpLimits() {
        Map.<String, Number>of(
                        "sun.net.httpserver.maxReqTime",
                        REQUEST_TIME.toSeconds(),
                        "sun.net.httpserver.clockTick",
                        1_000,
                        "sun.net.httpserver.maxReqHeaderSize",
                        HEADER_BYTES,
                        "jdk.httpserver.maxConnections",
                        CONNECTIONS)
                .forEach((key, value) -> System.setProperty(key, value.toString()));
        for (Lane lane : Lane.values()) {
            room.put(lane, new Semaphore(lane.width));
        }
    }

    /** Makes an answer and sends it, or refuses at once if its lane is full. */
    void answer(Lane lane, HttpExchange exchange, Supplier<Reply> reply) throws IOException {
        Semaphore places = requireNonNull(room.get(lane));
        if (!places.tryAcquire()) {
            exchange.getResponseHeaders().set("Retry-After", "1");
            throw new HttpException(503, "too many such requests are being answered; try again");
        }
        try {
            send(exchange, reply.get());
        } finally {
            places.release();
        }
    }

    /** The thread is the request's own, and interrupting it closes the connection that it writes to. */
    static void send(HttpExchange exchange, Reply reply) throws IOException {
        Thread sender = Thread.currentThread();
        var sent = new CompletableFuture<Boolean>();
        var _ = sent.completeOnTimeout(false, SEND_TIME.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        sender.interrupt();
                    }
                });
        try {
            reply.send(exchange);
        } finally {
            sent.complete(true);
        }
    }
}
