package sluice.gateway.lotus.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Calls a Lotus daemon or miner: JSON-RPC 2.0 over HTTP. Every call has a time limit, which covers its whole answer. It
 * follows no redirect and uses no proxy, so the token goes only where it is sent. Any thread may call it.
 */
public final class RpcClient implements AutoCloseable {
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(5);

    /** The list of a million sectors. */
    private static final int MAX_RESULT_BYTES = 128 << 20;

    private static final int MAX_QUOTED_CHARS = 500;

    private final ApiInfo api;
    private final URI endpoint;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(CONNECT_LIMIT)
            .build();

    /** The API's version is 0 for a miner, and 1 for a daemon. */
    public RpcClient(ApiInfo api, int version) {
        this.api = api;
        this.endpoint = api.address().resolve("/rpc/v" + version);
    }

    /** The result of {@code Filecoin.<method>}, or an {@link RpcException}. */
    public JsonNode call(Duration limit, String method, @Nullable Object... params) throws InterruptedException {
        Object request =
                Map.of("jsonrpc", "2.0", "id", 1, "method", "Filecoin." + method, "params", Arrays.asList(params));
        HttpResponse<byte[]> response = send(endpoint, request, limit, MAX_RESULT_BYTES);
        JsonNode reply;
        try {
            reply = LotusJson.MAPPER.readTree(response.body());
        } catch (IOException _) {
            throw unexpected(response);
        }
        if (reply.hasNonNull("error")) {
            throw new RpcException(
                    method + " failed: " + quote(reply.at("/error/message").asText()), true);
        } else if (response.statusCode() != HttpURLConnection.HTTP_OK || !reply.has("jsonrpc")) {
            throw unexpected(response);
        }
        return reply.path("result");
    }

    /**
     * A plain HTTP request with the same token. It throws an {@link RpcException} unless some answer comes whole.
     *
     * @param body is posted as JSON. Without one this is a GET
     */
    public HttpResponse<byte[]> send(URI url, @Nullable Object body, Duration limit, int maxBytes)
            throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url);
        api.token().ifPresent(token -> request.header("Authorization", "Bearer " + token));
        if (body != null) {
            request.header("Content-Type", "application/json").POST(BodyPublishers.ofByteArray(LotusJson.write(body)));
        }
        // Not sendAsync: that answers through the common pool, which a CPU prover can fill.
        var exchange = new FutureTask<>(
                () -> http.send(request.build(), BodyHandlers.limiting(BodyHandlers.ofByteArray(), maxBytes)));
        Thread.startVirtualThread(exchange);
        try {
            return exchange.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
            throw new RpcException(url.getAuthority() + " gave no answer in " + limit.toSeconds() + " s", false);
        } catch (ExecutionException e) {
            String why = e.getCause() instanceof ConnectException
                    ? "cannot connect to " + url.getAuthority()
                    : url.getAuthority() + ": "
                            + quote(String.valueOf(Throwables.getRootCause(e).getMessage()));
            throw new RpcException(why, false);
        } finally {
            exchange.cancel(true);
        }
    }

    /** The failure that an answer of the wrong status or form amounts to. */
    public RpcException unexpected(HttpResponse<byte[]> response) {
        String what = response.statusCode() == HttpURLConnection.HTTP_UNAUTHORIZED
                ? " does not accept the token"
                : " answered HTTP " + response.statusCode() + ": " + quote(new String(response.body(), UTF_8));
        return new RpcException(response.uri().getAuthority() + what, false);
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    /** Another program's words, made fit for a log: a proxy's error page may repeat the request's headers. */
    private String quote(String text) {
        String clean = api.token().map(token -> text.replace(token, "(token)")).orElse(text);
        return Ascii.truncate(clean.strip(), MAX_QUOTED_CHARS, "...").replaceAll("\\p{Cntrl}+", " ");
    }
}
