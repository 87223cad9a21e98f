package sluice.app.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private folder that is removed when closed, or when the process is interrupted. */
public final class Scratch implements AutoCloseable {
    private final Path path;

    public Scratch(Path parent) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(parent), "sluice-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder.toFile())));
        this.path = folder;
    }

    /** In the system's temporary folder, for a command that has no settings. */
    public static Scratch temporary() throws IOException {
        return new Scratch(Path.of(System.getProperty("java.io.tmpdir")));
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public void close() {
        remove(path.toFile());
    }

    private static void remove(File file) {
        File[] children = file.listFiles();
        if (children != null) {
            for (File child : children) {
                remove(child);
            }
        }
        file.delete();
    }
}
