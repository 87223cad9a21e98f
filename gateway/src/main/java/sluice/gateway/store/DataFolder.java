package sluice.gateway.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import sluice.groth16.SluiceException;

/** The folder of the store and the spool, locked so that two gateways cannot both take its jobs for their own. */
public final class DataFolder implements Closeable {
    private static final String SET_ASIDE = "set-aside";

    private final String openedAt = Instant.now().toString().replace(':', '-');
    private final Path path;
    private final boolean temporary;
    private final FileChannel lock;

    /** With no folder given, makes one that {@link #close} deletes. */
    public DataFolder(Optional<Path> given) throws IOException {
        if (given.isPresent() && Files.isRegularFile(given.get())) {
            throw new SluiceException("the data folder " + given.get() + " is a file");
        }
        temporary = given.isEmpty();
        path = given.isPresent() ? Files.createDirectories(given.get()) : Files.createTempDirectory("sluice-jobs");
        lock = FileChannel.open(path.resolve("jobs.lock"), CREATE, WRITE);
        if (!take(lock)) {
            lock.close();
            throw new SluiceException("another gateway is using the data folder " + path);
        }
    }

    private static boolean take(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    Path store() {
        return path.resolve("jobs.db");
    }

    Path spool() {
        return path.resolve("spool");
    }

    /** Where a file is to be kept that is damaged, or whose job is lost. Nothing there is ever deleted. */
    Path setAside(Path file) throws IOException {
        return Files.createDirectories(path.resolve(SET_ASIDE).resolve(openedAt))
                .resolve(file.getFileName());
    }

    /** The folder of what has been set aside, until the operator deletes it. */
    public Optional<Path> setAside() {
        return Optional.of(path.resolve(SET_ASIDE)).filter(Files::exists);
    }

    @Override
    public void close() throws IOException {
        lock.close();
        if (temporary) {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
