package sluice.params;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/**
 * Digests as Filecoin publishes them: the first 16 bytes of BLAKE2b-512, in hex. Reading a large file takes minutes, so
 * its digest is remembered for as long as the file keeps its identity, size and modification time.
 */
public final class Digests {
    private static final String FORMAT = "sluice digest 1";
    private static final int DIGEST_BYTES = 16;

    private final Path memory;

    /** @param cacheDir holds the notes, since a parameter folder is often read-only */
    public Digests(Path cacheDir) {
        this.memory = cacheDir.resolve("digests");
    }

    public static String of(byte[] content) {
        var hash = new Blake2bDigest();
        hash.update(content, 0, content.length);
        return finish(hash);
    }

    static String of(Path file, DoubleConsumer progress) throws IOException {
        var hash = new Blake2bDigest();
        byte[] buffer = new byte[1 << 16];
        double size = Files.size(file);
        long done = 0;
        try (InputStream in = Files.newInputStream(file)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                hash.update(buffer, 0, count);
                done += count;
                progress.accept(done / size);
            }
        }
        return finish(hash);
    }

    public Optional<String> remembered(Path file) throws IOException {
        Path note = noteFor(file);
        if (!Files.exists(note)) {
            return Optional.empty();
        }
        String version = versionOf(file);
        return Optional.of(Files.readString(note))
                .filter(text -> text.startsWith(version) && text.length() == version.length() + 2 * DIGEST_BYTES)
                .map(text -> text.substring(version.length()));
    }

    /** Reads the whole file, and remembers the result. */
    public String read(Path file, DoubleConsumer progress) throws IOException {
        String version = versionOf(file);
        String digest = of(file, progress);
        Files.createDirectories(memory);
        Files.writeString(noteFor(file), version + digest);
        return digest;
    }

    /** Named by device and inode, so that the note follows a file that is renamed. */
    private Path noteFor(Path file) throws IOException {
        return memory.resolve(Files.getAttribute(file, "unix:dev") + "-" + Files.getAttribute(file, "unix:ino"));
    }

    private static String versionOf(Path file) throws IOException {
        var attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return String.join("\n", FORMAT, Long.toString(attributes.size()), attributes.lastModifiedTime() + "\n");
    }

    private static String finish(Blake2bDigest hash) {
        byte[] whole = new byte[hash.getDigestSize()];
        hash.doFinal(whole, 0);
        return HexFormat.of().formatHex(whole, 0, DIGEST_BYTES);
    }
}
