package sluice.params.fetch;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static sluice.params.fetch.BadAnswer.Kind.DISAGREEMENT;
import static sluice.params.fetch.BadAnswer.Kind.PASSING;
import static sluice.params.fetch.BadAnswer.Kind.REFUSAL;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks for a range of a file over HTTP, and lets through only an answer that claims to be that range or the whole. */
final class RangeClient implements AutoCloseable {
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int MOST_REDIRECTS = 10;
    private static final Pattern RANGE = Pattern.compile("(?i)bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

    static {
        // By default the JDK drops Basic credentials from a CONNECT, and so from every https request through a proxy.
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    /**
     * @param ranged whether the gateway honoured the range. If not, the body is the whole file
     * @param total the file's length, which only a whole body may leave unsaid
     */
    record Answer(boolean ranged, OptionalLong total, Body body) {}

    private final Proxies proxies;
    private final Duration silence;
    private final HttpClient client;

    RangeClient(Proxies proxies, Duration silence) {
        this.proxies = proxies;
        this.silence = silence;
        // HTTP/2 would put every range on one connection.
        this.client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(proxies)
                .build();
    }

    /** The caller closes the body. Redirects are followed here, since each hop has its own proxy and credentials. */
    Answer get(URI source, long from, long to) throws IOException, InterruptedException {
        URI target = source;
        for (int hop = 0; hop <= MOST_REDIRECTS; hop++) {
            HttpRequest.Builder request = HttpRequest.newBuilder(target)
                    .timeout(silence)
                    .header("Accept", "*/*")
                    .header("Range", "bytes=" + from + "-" + (to - 1));
            proxies.choose(target)
                    .flatMap(Proxies.Choice::authorization)
                    .ifPresent(credentials -> request.header("Proxy-Authorization", credentials));
            var response = client.send(request.build(), BodyHandlers.ofPublisher());
            var body = new Body(silence);
            // A refused CONNECT has no body.
            Optional.ofNullable(response.body()).ifPresent(publisher -> publisher.subscribe(body));
            try {
                if (!REDIRECTS.contains(response.statusCode())) {
                    return accept(response.statusCode(), response.headers(), from, to, body);
                }
                target = redirect(target, response.headers());
                body.close();
            } catch (BadAnswer e) {
                body.close();
                throw e;
            }
        }
        throw new BadAnswer(REFUSAL, "more than " + MOST_REDIRECTS + " redirects");
    }

    @Override
    public void close() {
        client.shutdownNow();
    }

    private static Answer accept(int status, HttpHeaders headers, long from, long to, Body body) throws BadAnswer {
        if (status == 416) {
            throw new BadAnswer(DISAGREEMENT, "HTTP status 416");
        }
        if (status != 200 && status != 206) {
            boolean passing = status >= 500 || status == 408 || status == 429;
            throw new BadAnswer(passing ? PASSING : REFUSAL, "HTTP status " + status, retryAfter(headers));
        }
        if (headers.firstValue("Content-Type")
                .orElse("")
                .toLowerCase(Locale.ROOT)
                .startsWith("text/html")) {
            throw new BadAnswer(PASSING, "the answer is a web page");
        }
        if (status == 200) {
            return new Answer(false, headers.firstValueAsLong("Content-Length"), body);
        }
        Matcher range = RANGE.matcher(headers.firstValue("Content-Range").orElse(""));
        if (!range.matches() || Long.parseLong(range.group(1)) != from || Long.parseLong(range.group(2)) >= to) {
            throw new BadAnswer(PASSING, "the answer is not the range that was asked for");
        }
        return new Answer(true, OptionalLong.of(Long.parseLong(range.group(3))), body);
    }

    private static URI redirect(URI from, HttpHeaders headers) throws BadAnswer {
        try {
            return HttpRequest.newBuilder(
                            from.resolve(headers.firstValue("Location").orElse("")))
                    .build()
                    .uri();
        } catch (IllegalArgumentException _) {
            throw new BadAnswer(REFUSAL, "a redirect to something other than an HTTP address");
        }
    }

    /** The header holds seconds, or a date. */
    private static Duration retryAfter(HttpHeaders headers) {
        String value = headers.firstValue("Retry-After").orElse("");
        try {
            return value.matches("\\d{1,9}")
                    ? Duration.ofSeconds(Long.parseLong(value))
                    : Duration.between(Instant.now(), RFC_1123_DATE_TIME.parse(value, Instant::from));
        } catch (DateTimeParseException _) {
            return Duration.ZERO;
        }
    }
}
