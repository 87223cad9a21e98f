package sluice.app.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sluice.groth16.SluiceException;

/**
 * A file that appears whole or not at all. It is opened before the work that fills it, so that a path which cannot be
 * written is refused at once and not after minutes of proving.
 */
public final class OutputFile implements AutoCloseable {
    private final Path target;
    private final Path draft;

    private OutputFile(Path target, Path draft) {
        this.target = target;
        this.draft = draft;
    }

    public static OutputFile open(Path path) throws IOException {
        Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        Path folder = target.getParent();
        if (folder == null || (Files.exists(target) && !Files.isRegularFile(target))) {
            throw new SluiceException("cannot write " + path + ": it is not an ordinary file");
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new SluiceException("cannot write " + path + ": " + folder + " is not a folder that can be written");
        }
        Path draft = folder.resolve("." + target.getFileName() + "." + ProcessHandle.current().pid() + ".tmp");
        draft.toFile().deleteOnExit(); // For an interrupt, which skips close().
        return new OutputFile(target, draft);
    }

    public static void write(Path path, byte[] content) throws IOException {
        try (var file = open(path)) {
            file.commit(content);
        }
    }

    /** Where to write before {@link #commit()}. */
    public Path draft() {
        return draft;
    }

    public void commit() throws IOException {
        Files.move(draft, target, ATOMIC_MOVE);
    }

    public void commit(byte[] content) throws IOException {
        Files.write(Files.createFile(draft), content, SYNC);
        commit();
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(draft);
    }
}
