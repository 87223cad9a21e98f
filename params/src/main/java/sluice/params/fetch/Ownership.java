package sluice.params.fetch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps what root fetches usable by Curio, which writes a lock and files of its own in the same folder. Whatever root
 * makes takes the owner, group and mode of the folder that it is made in, so whoever could have made it can write there.
 */
final class Ownership {
    private static final int ROOT = 0;
    private static final int FOLDER_BITS = 07777;
    private static final int FILE_BITS = 0664;
    private static final int OTHERS_WRITE = 0002;
    private static final int GROUP_WRITE = 0020;

    private Ownership() {}

    static void createFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolders(parent(folder));
            inherit(Files.createDirectories(folder));
        }
    }

    /** For something that this process has made. It does nothing unless that belongs to root. */
    static void inherit(Path made) throws IOException {
        boolean isFolder = Files.isDirectory(made, NOFOLLOW_LINKS);
        if (number(made, "uid") != ROOT || !isRoot() || (!isFolder && number(made, "nlink") > 1)) {
            return;
        }
        Path parent = parent(made);
        int mode = number(parent, "mode") & (isFolder ? FOLDER_BITS : FILE_BITS);
        try {
            Files.setAttribute(made, "unix:gid", number(parent, "gid"), NOFOLLOW_LINKS);
            Files.setAttribute(made, "unix:mode", mode, NOFOLLOW_LINKS);
            Files.setAttribute(made, "unix:uid", number(parent, "uid"), NOFOLLOW_LINKS);
        } catch (FileSystemException _) {
            // On exFAT or SMB the mount fixes owners and modes.
        }
    }

    static boolean isForRootAlone(Path folder) throws IOException {
        int writers = number(folder, "gid") == ROOT ? OTHERS_WRITE : OTHERS_WRITE | GROUP_WRITE;
        return number(folder, "uid") == ROOT && (number(folder, "mode") & writers) == 0;
    }

    private static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    private static Path parent(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }

    private static int number(Path path, String attribute) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:" + attribute);
    }
}
