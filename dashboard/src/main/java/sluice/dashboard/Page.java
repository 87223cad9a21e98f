package sluice.dashboard;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page's files, from the jar. They are the same for everyone, and hold no data. */
final class Page {
    private static final Pattern FILE = Pattern.compile("(?:/[\\w-]+)+(?:\\.[\\w-]+)*\\.(html|js|css|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    /** No script runs but the page's own files and its import map, and no other site may frame it. */
    static final String POLICY = "default-src 'self'; img-src 'self' data:; script-src 'self' 'sha256-"
            + importMapDigest() + "'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private Page() {}

    static Optional<Reply> file(String path) throws IOException {
        Matcher name = FILE.matcher(path.equals("/") ? "/index.html" : path);
        if (path.length() > 100 || !name.matches()) {
            return Optional.empty();
        }
        try (InputStream in = Page.class.getResourceAsStream("page" + name.group())) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(new Reply(200, requireNonNull(TYPES.get(name.group(1))), in.readAllBytes()));
        }
    }

    private static String importMapDigest() {
        try {
            String map = new String(file("/").orElseThrow().body(), StandardCharsets.UTF_8)
                    .replaceFirst("(?s).*<script type=\"importmap\">(.*?)</script>.*", "$1");
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(map.getBytes(StandardCharsets.UTF_8)));
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
