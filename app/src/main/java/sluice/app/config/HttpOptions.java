package sluice.app.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import sluice.cluster.NodeAddress;
import sluice.groth16.SluiceException;

/**
 * The settings under {@code http}.
 *
 * @param listen empty for the usual address on a gateway, and none elsewhere
 * @param readTokenFile if it is not set, Sluice makes one only beside a token that it makes
 * @param makesToken whether the token's file is Sluice's own, to be made if it is missing
 */
public record HttpOptions(
        boolean off,
        Optional<NodeAddress> listen,
        Path tokenFile,
        Optional<Path> readTokenFile,
        boolean makesToken,
        Set<String> hosts) {
    private static final NodeAddress USUAL = new NodeAddress("127.0.0.1", 9821);
    private static final int TOKEN_BYTES = 24;
    private static final int LARGEST_FILE = 1024;

    public static HttpOptions read(Values values) {
        boolean off = values.unless("off", "http.listen", key -> key).isEmpty();
        Optional<Path> given = values.optionalPath("http.token-file");
        return new HttpOptions(
                off,
                off
                        ? Optional.empty()
                        : values.unless("auto", "http.listen", key -> values.parsed(key, HttpOptions::parse)),
                given.orElseGet(() -> values.path("data-dir").resolve("http-token")),
                values.optionalPath("http.read-token-file"),
                given.isEmpty(),
                Set.copyOf(values.list(
                        "http.hosts", name -> NodeAddress.parse(name).host())));
    }

    /** Where the dashboard of a node with or without the gateway role listens, if it has one. */
    public Optional<NodeAddress> address(boolean gateway) {
        return off ? Optional.empty() : listen.or(() -> Optional.of(USUAL).filter(_ -> gateway));
    }

    /** A node goes on without the port unless it was asked for by name. */
    public boolean required() {
        return listen.isPresent();
    }

    public String token() throws IOException {
        return token(tokenFile, makesToken);
    }

    public Optional<String> readToken() throws IOException {
        if (readTokenFile.isPresent()) {
            return Optional.of(token(readTokenFile.get(), false));
        }
        return makesToken ? Optional.of(token(tokenFile.resolveSibling("http-read-token"), true)) : Optional.empty();
    }

    private static String token(Path tokenFile, boolean ours) throws IOException {
        if (ours && Files.notExists(tokenFile)) {
            makeToken(tokenFile);
        }
        try (InputStream in = Files.newInputStream(tokenFile)) {
            String text = new String(in.readNBytes(LARGEST_FILE + 1), StandardCharsets.UTF_8);
            String token = text.replaceFirst("^\uFEFF", "").strip();
            if (text.length() > LARGEST_FILE || !token.matches("\\p{Graph}+")) {
                throw new SluiceException(tokenFile + " must hold a token: one word of ASCII, in at most 1 KiB");
            }
            return token;
        } catch (IOException e) {
            throw new SluiceException("cannot read the dashboard's token from " + tokenFile, e);
        }
    }

    /** A temporary file is its owner's alone, and moving it into place never leaves half a token. */
    private static void makeToken(Path tokenFile) throws IOException {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        Path draft = Files.createTempFile(
                Files.createDirectories(tokenFile.toAbsolutePath().getParent()), "token", "");
        Files.move(Files.writeString(draft, HexFormat.of().formatHex(random) + "\n"), tokenFile);
    }

    private static NodeAddress parse(String text) {
        String bare = text.strip().replaceFirst("(?i)^http://", "").replaceFirst("/$", "");
        if (bare.matches(":?\\d+")) {
            throw new SluiceException("'" + text + "' names no host: write 127.0.0.1:" + bare.replace(":", ""));
        }
        NodeAddress address = NodeAddress.parse(bare);
        return bare.matches(".*:\\d+") ? address : address.withPort(USUAL.port());
    }
}
