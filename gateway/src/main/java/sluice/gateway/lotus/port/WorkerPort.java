package sluice.gateway.lotus.port;

import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Longs;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.ProofKind;
import sluice.gateway.intake.Intake;
import sluice.gateway.intake.Traffic;
import sluice.gateway.lotus.rpc.LotusJson;
import sluice.groth16.SluiceException;

/**
 * The HTTP port that miners call. A caller's network and token are checked before its body is read, and the method at the
 * head of the body decides how much may follow, and in which lane.
 */
public final class WorkerPort implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerPort.class);
    private static final ScopedValue<Reception> RECEPTION = ScopedValue.newInstance();
    private static final int BACKLOG = 1024;

    /** Five times the challenges of a full partition. The vanilla proofs do not come this way. */
    private static final int MAX_WINDOW_POST_BYTES = 4 << 20;

    /** What answers at one path. */
    public interface Handler {
        /** The call's result. A {@link SluiceException} becomes its error. */
        Object answer(RpcCall call) throws InterruptedException;

        /** The proof that a method asks for, if it is one that is served here. */
        default Optional<ProofKind> kindOf(String method) {
            return Optional.empty();
        }
    }

    public record Route(AdminTokens tokens, Handler handler) {}

    private final Intake intake;
    private final Map<String, Route> routes;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final AtomicInteger openCalls = new AtomicInteger();

    /** Starts to serve the routes, each at its path. */
    public WorkerPort(HostAndPort listen, Intake intake, Map<String, Route> routes) throws IOException {
        this.intake = intake;
        this.routes = Map.copyOf(routes);
        server = HttpServer.create(new InetSocketAddress(listen.getHost(), listen.getPort()), BACKLOG);
        server.createContext("/", this::handle);
        server.setExecutor(exchange -> threads.execute(() -> receive(exchange)));
        server.start();
    }

    /**
     * A stopping gateway holds sealing back, and then cuts it off. That would have a miner seal the sector again,
     * so from now on its calls do not wait for their lane.
     */
    public void stopHolding() {
        stopping.complete(null);
    }

    /** Whether a miner's call has yet to be answered. */
    public boolean busy() {
        return openCalls.get() > 0;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        threads.close();
    }

    /** The server reads the headers in this task too, so they have the same time limit. */
    private void receive(Runnable exchange) {
        try (var reception = new Reception(intake)) {
            ScopedValue.where(RECEPTION, reception).run(exchange);
        } catch (RpcRefusal _) {
            Thread.currentThread().interrupt(); // The server then closes the connection at its first read.
            exchange.run();
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        var call = new RpcCall();
        try (exchange) {
            try {
                serve(exchange, admit(exchange), call);
            } catch (RpcRefusal refusal) {
                refuse(exchange, call, refusal);
            }
        } catch (InterruptedException e) {
            throw new IOException("the call was dropped", e);
        }
    }

    private Handler admit(HttpExchange exchange) throws InterruptedException {
        if (!intake.access().allowsNetworkOf(exchange.getRemoteAddress())) {
            throw RpcRefusal.withStatus(HttpURLConnection.HTTP_FORBIDDEN, "the caller is not in grpc.allowed-networks");
        }
        Route route = routes.get(exchange.getRequestURI().getRawPath());
        if (route == null || !exchange.getRequestMethod().equals("POST")) {
            throw RpcRefusal.withStatus(
                    HttpURLConnection.HTTP_NOT_FOUND, "only POST is served, at the URLs that a miner was given");
        }
        route.tokens().require(exchange.getRequestHeaders().getFirst("Authorization"));
        return route.handler();
    }

    private void serve(HttpExchange exchange, Handler handler, RpcCall call) throws IOException, InterruptedException {
        openCalls.incrementAndGet();
        try {
            read(exchange, handler, call);
            reply(exchange, HttpURLConnection.HTTP_OK, call, "result", handler.answer(call));
        } catch (RpcRefusal refusal) {
            refuse(exchange, call, refusal);
            // A client that is still sending would otherwise see a broken connection, and not the reason.
            ByteStreams.exhaust(ByteStreams.limit(exchange.getRequestBody(), 2L * Intake.MAX_REQUEST_BYTES));
        } catch (SluiceException e) {
            fail(exchange, HttpURLConnection.HTTP_OK, call, RpcRefusal.FAILED, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.error("A call of {} met a bug", call.method(), e);
            fail(exchange, HttpURLConnection.HTTP_INTERNAL_ERROR, call, RpcRefusal.FAILED, "internal error: " + e);
        } finally {
            openCalls.decrementAndGet();
        }
    }

    private void read(HttpExchange exchange, Handler handler, RpcCall call) throws IOException, InterruptedException {
        Reception reception = RECEPTION.get();
        reception.moveTo(Traffic.CONTROL);
        InputStream in = exchange.getRequestBody();
        byte[] head = in.readNBytes(Intake.MAX_SMALL_BYTES + 1);
        ByteSource body = ByteSource.wrap(head);
        boolean sealing = false;
        if (head.length > Intake.MAX_SMALL_BYTES) {
            call.readHead(body);
            ProofKind kind =
                    handler.kindOf(call.method()).orElseThrow(() -> Reception.tooLarge(Intake.MAX_SMALL_BYTES));
            int maxBytes = kind == ProofKind.WINDOW_POST ? MAX_WINDOW_POST_BYTES : Intake.maxBytes(kind);
            if (declaredLength(exchange) > maxBytes) {
                throw Reception.tooLarge(maxBytes);
            }
            sealing = !kind.isPost();
            reception.moveTo(Traffic.of(kind));
            body = reception.read(head, in, maxBytes, sealing ? stopping : new CompletableFuture<>());
        }
        reception.arrived();
        call.readWhole(body);
        if (!sealing) {
            reception.close(); // Sealing keeps its room until it is spooled. A PoSt's call is long, and holds little.
        }
    }

    private static long declaredLength(HttpExchange exchange) {
        return Optional.ofNullable(exchange.getRequestHeaders().getFirst("Content-Length"))
                .map(Longs::tryParse)
                .orElse(0L);
    }

    private void refuse(HttpExchange exchange, RpcCall call, RpcRefusal refusal) throws IOException {
        String reason = String.valueOf(refusal.getMessage());
        String caller = exchange.getRemoteAddress().getAddress().getHostAddress();
        intake.refusals()
                .write("lotus " + refusal.status, "Refused a call to the Lotus worker from " + caller + ": " + reason);
        fail(exchange, refusal.status, call, refusal.code, reason);
    }

    private static void fail(HttpExchange exchange, int status, RpcCall call, int code, String message)
            throws IOException {
        reply(exchange, status, call, "error", Map.of("code", code, "message", message));
    }

    /** Go does not repeat a POST that meets a kept connection as it closes, so none is kept. */
    private static void reply(HttpExchange exchange, int status, RpcCall call, String field, Object value)
            throws IOException {
        byte[] body = LotusJson.write(Map.of("jsonrpc", "2.0", "id", call.id(), field, value));
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, body.length);
        OutputStream out = exchange.getResponseBody();
        out.write(body);
        out.flush();
    }
}
