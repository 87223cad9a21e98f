package sluice.dashboard;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;
import sluice.telemetry.view.ApiJson;

/** An answer to a request. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Reply(int status, String type, byte[] body) {
    private static final int SMALLEST_COMPRESSED = 2048;

    static Reply json(int status, Object value) {
        try {
            return new Reply(status, "application/json", ApiJson.MAPPER.writeValueAsBytes(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Reply text(int status, String text) {
        return new Reply(status, "text/plain; version=0.0.4; charset=utf-8", text.getBytes(StandardCharsets.UTF_8));
    }

    void send(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type);
        headers.set("Cache-Control", "no-store");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Content-Security-Policy", Page.POLICY);
        if (status == 401) {
            headers.set("WWW-Authenticate", "Bearer");
        }
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
            return;
        }
        boolean compressed = body.length >= SMALLEST_COMPRESSED
                && String.valueOf(exchange.getRequestHeaders().getFirst("Accept-Encoding"))
                        .contains("gzip");
        if (compressed) {
            headers.set("Content-Encoding", "gzip");
        }
        exchange.sendResponseHeaders(status, compressed ? 0 : body.length);
        try (OutputStream out =
                compressed ? new GZIPOutputStream(exchange.getResponseBody(), 1 << 14) : exchange.getResponseBody()) {
            out.write(body);
        }
    }
}
