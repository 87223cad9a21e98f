package sluice.app.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import sluice.groth16.PendingFile;
import sluice.groth16.SluiceException;

/** A file that a command was told to write. It appears whole or not at all. */
public final class OutputFile {
    private final Path path;

    private OutputFile(Path path) {
        this.path = path;
    }

    /** Called before the work that fills the file, so that a bad path is refused at once and not after proving. */
    public static OutputFile at(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new SluiceException("cannot write " + path + ": it is not an ordinary file");
        }
        Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        Path folder = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new SluiceException("cannot write " + path + ": " + folder + " is not a folder that can be written");
        }
        return new OutputFile(target);
    }

    public void write(byte[] content) throws IOException {
        write(new ByteArrayInputStream(content));
    }

    public void copyFrom(Path source) throws IOException {
        try (InputStream content = Files.newInputStream(source)) {
            write(content);
        }
    }

    private void write(InputStream content) throws IOException {
        try (var pending = new PendingFile(path)) {
            content.transferTo(Channels.newOutputStream(pending.channel()));
            pending.channel().force(true);
            pending.commit();
        }
    }
}
