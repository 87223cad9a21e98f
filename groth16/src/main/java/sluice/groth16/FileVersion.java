package sluice.groth16;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/**
 * What one {@code stat} says about a file's content.
 *
 * @param changed the inode's ctime, which unlike {@code modified} cannot be set back by {@code cp -p} or {@code rsync}
 */
public record FileVersion(long device, long inode, long size, FileTime modified, FileTime changed) {
    /** Longer than a tick of any file system's clock. */
    private static final Duration TICK = Duration.ofSeconds(2);

    public static FileVersion of(Path file) throws IOException {
        Map<String, Object> stat = Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime");
        return new FileVersion(
                (Long) field(stat, "dev"),
                (Long) field(stat, "ino"),
                (Long) field(stat, "size"),
                (FileTime) field(stat, "lastModifiedTime"),
                (FileTime) field(stat, "ctime"));
    }

    /** The version as text, or empty for a file that cannot be seen. */
    public static String describe(Path file) {
        try {
            return of(file).toString();
        } catch (IOException _) {
            return "";
        }
    }

    /** Whether a write from now on must give another version. One within the same tick might not. */
    public boolean isSettled() {
        return Duration.between(changed.toInstant(), Instant.now()).abs().compareTo(TICK) > 0;
    }

    public boolean changedWellAfter(FileTime time) {
        return changed.toInstant().isAfter(time.toInstant().plus(TICK));
    }

    private static Object field(Map<String, Object> stat, String name) {
        return Objects.requireNonNull(stat.get(name));
    }
}
