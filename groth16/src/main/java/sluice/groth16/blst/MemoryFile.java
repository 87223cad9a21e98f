package sluice.groth16.blst;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.groth16.SluiceException;

/**
 * A file that needs no folder and no disk. The system frees it when no process has it open or mapped, however they end.
 */
public final class MemoryFile implements AutoCloseable {
    private static final FunctionDescriptor NAME_AND_FLAGS = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final NativeFunction CREATE = NativeMemory.link("memfd_create", NAME_AND_FLAGS);
    private static final NativeFunction OPEN = NativeMemory.link("open", NAME_AND_FLAGS);
    private static final NativeFunction CLOSE = NativeMemory.link("close", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final int MFD_CLOEXEC = 1;
    private static final int O_PATH_AND_CLOEXEC = 0x280000;
    private static final String PREFIX = "/memfd:";

    private final int descriptor;

    /** What a process's descriptor stands for. */
    private record Link(Path path, String target) {}

    private MemoryFile(int descriptor) {
        this.descriptor = descriptor;
    }

    /** An empty one. The name need not be unique. */
    public static MemoryFile create(String name) {
        return call(CREATE, name, MFD_CLOEXEC)
                .orElseThrow(() -> new SluiceException("the system refused a file in memory"));
    }

    /**
     * The file of this name that any process of this user and this Java runtime holds, or else an empty one. Each caller
     * makes its own before it looks, and takes the oldest, so that two which come at once agree.
     */
    public static MemoryFile shared(String name) {
        MemoryFile own = create("%s-%020d".formatted(name, System.nanoTime()));
        ProcessHandle.Info self = ProcessHandle.current().info();
        Optional<MemoryFile> oldest = ProcessHandle.allProcesses()
                .filter(other -> other.info().command().equals(self.command())
                        && other.info().user().equals(self.user()))
                .flatMap(other -> links(other.pid()).stream())
                .filter(link -> link.target.startsWith(PREFIX + name + "-"))
                .sorted(Comparator.comparing(Link::target))
                .flatMap(link -> hold(link).stream())
                .findFirst();
        oldest.ifPresent(_ -> own.close());
        return oldest.orElse(own);
    }

    /** By which this process can open it. */
    public Path path() {
        return Path.of("/proc/self/fd/" + descriptor);
    }

    @Override
    public void close() {
        CLOSE.call(descriptor);
    }

    /** Empty if the other process has meanwhile closed that descriptor, and perhaps used its number again. */
    private static Optional<MemoryFile> hold(Link link) {
        Optional<MemoryFile> file = call(OPEN, link.path.toString(), O_PATH_AND_CLOEXEC);
        if (file.isPresent() && !target(file.get().path()).equals(link.target)) {
            file.get().close();
            return Optional.empty();
        }
        return file;
    }

    private static List<Link> links(long process) {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process + "/fd"))) {
            return descriptors.map(path -> new Link(path, target(path))).toList();
        } catch (IOException | UncheckedIOException endedMeanwhile) {
            return List.of();
        }
    }

    private static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static Optional<MemoryFile> call(NativeFunction function, String name, int flags) {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) function.get(arena.allocateFrom(name).address(), flags);
            return descriptor < 0 ? Optional.empty() : Optional.of(new MemoryFile(descriptor));
        }
    }
}
