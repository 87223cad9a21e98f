package sluice.groth16;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;

/** A file that appears under its name whole or not at all. Closing it before {@link #commit} leaves nothing behind. */
public final class PendingFile implements AutoCloseable {
    private final Path target;
    private final Path partial;
    private final FileChannel channel;

    /** Creates the target's folder if need be. */
    public PendingFile(Path target) throws IOException {
        this.target = target;
        Path folder = Objects.requireNonNull(target.toAbsolutePath().getParent());
        this.partial = Files.createDirectories(folder).resolve(UUID.randomUUID() + ".partial");
        this.channel = FileChannel.open(
                partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
        partial.toFile().deleteOnExit(); // Ctrl-C must not strand tens of gigabytes.
    }

    public FileChannel channel() {
        return channel;
    }

    /** Replaces the target. It does not wait for the disk, so readers must be able to tell a damaged file. */
    public void commit() throws IOException {
        channel.close();
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        channel.close();
        Files.deleteIfExists(partial);
    }
}
