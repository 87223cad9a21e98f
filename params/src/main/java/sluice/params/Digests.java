package sluice.params;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import sluice.groth16.FileVersion;

/**
 * Digests as Filecoin publishes them: the first 16 bytes of BLAKE2b-512, in hex. Reading a large file takes minutes, so
 * its digest is remembered for as long as the file keeps its {@link FileVersion}.
 */
public final class Digests {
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

    public static String of(FileChannel file, DoubleConsumer progress) throws IOException {
        var hash = new Blake2bDigest();
        ByteBuffer buffer = ByteBuffer.wrap(new byte[1 << 16]);
        double size = file.size();
        for (long done = 0; file.read(buffer.clear(), done) >= 0; done += buffer.position()) {
            hash.update(buffer.array(), 0, buffer.position());
            progress.accept(done / size);
        }
        return finish(hash);
    }

    Optional<String> remembered(Path file) throws IOException {
        FileVersion version = FileVersion.of(file);
        Path note = noteFor(version);
        if (!Files.exists(note)) {
            return Optional.empty();
        }
        String text = Files.readString(note, ISO_8859_1);
        // The first format has no ctime, so the note's own age stands in for it.
        String head = text.startsWith(firstHead(version)) && !version.changedWellAfter(Files.getLastModifiedTime(note))
                ? firstHead(version)
                : head(version);
        return text.startsWith(head) && text.length() == head.length() + 2 * DIGEST_BYTES
                ? Optional.of(text.substring(head.length()))
                : Optional.empty();
    }

    /** Reads the whole file, and remembers the result. */
    String read(Path file, DoubleConsumer progress) throws IOException {
        FileVersion version = FileVersion.of(file);
        try (FileChannel channel = FileChannel.open(file)) {
            String digest = of(channel, progress);
            remember(version, digest);
            return digest;
        }
    }

    /** For a file whose digest the caller has just computed. */
    public void remember(Path file, String digest) throws IOException {
        remember(FileVersion.of(file), digest);
    }

    private void remember(FileVersion version, String digest) throws IOException {
        Files.createDirectories(memory);
        Files.writeString(noteFor(version), head(version) + digest);
    }

    private Path noteFor(FileVersion version) {
        return memory.resolve(version.device() + "-" + version.inode());
    }

    private static String head(FileVersion version) {
        return "sluice digest 2\n" + version.size() + "\n" + version.modified() + "\n" + version.changed() + "\n";
    }

    private static String firstHead(FileVersion version) {
        return "sluice digest 1\n" + version.size() + "\n" + version.modified() + "\n";
    }

    private static String finish(Blake2bDigest hash) {
        byte[] whole = new byte[hash.getDigestSize()];
        hash.doFinal(whole, 0);
        return HexFormat.of().formatHex(whole, 0, DIGEST_BYTES);
    }
}
