package sluice.gpu.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.stream.LongStream;
import sluice.groth16.SluiceException;
import sluice.groth16.blst.MemoryFile;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.prover.Backend;

/** Memory and events that work on a card may be using. They are freed, last first, once that work has ended. */
public final class Resources implements AutoCloseable {
    private static final long HOST_PAGE = 4096;
    private static final long LOAD_BYTES = 4 << 20;

    private final Gpu gpu;
    private final Arena arena = Arena.ofShared();
    private final Deque<Runnable> releases = new ArrayDeque<>();

    public Resources(Gpu gpu) {
        this.gpu = gpu;
        onClose(arena::close);
    }

    /** Builds an object that owns its resources, which are freed if building it fails. */
    public static <T> T ownedBy(Gpu gpu, Function<Resources, T> constructor) {
        Resources resources = new Resources(gpu);
        try {
            return constructor.apply(resources);
        } catch (RuntimeException | Error e) {
            resources.close();
            throw e;
        }
    }

    public void onClose(Runnable release) {
        releases.push(release);
    }

    public Gpu.Marker marker() {
        Gpu.Marker marker = gpu.marker();
        onClose(marker::close);
        return marker;
    }

    /** Host memory on pages of its own, since a page cannot be pinned twice. */
    public MemorySegment hostMemory(long bytes) {
        MemorySegment padded = NativeMemory.allocate(arena, bytes + 2 * HOST_PAGE);
        return padded.asSlice(Math.floorMod(-padded.address(), HOST_PAGE), bytes);
    }

    /** Much pinned memory. The driver would fault the pages in on one thread, which is several times slower. */
    public MemorySegment pinnedMemory(long bytes) {
        MemorySegment memory = hostMemory(bytes);
        LongStream.range(0, bytes / HOST_PAGE)
                .parallel()
                .forEach(page -> memory.set(JAVA_BYTE, page * HOST_PAGE, (byte) 0));
        return pin(memory);
    }

    /** A file that other processes share by its name, of a size on which they all agree. */
    public FileChannel sharedFile(String name, long bytes) {
        MemoryFile file = MemoryFile.shared(name);
        onClose(file::close);
        try {
            FileChannel channel = FileChannel.open(file.path(), StandardOpenOption.READ, StandardOpenOption.WRITE);
            onClose(() -> close(channel));
            // Mapping the last byte gives the file its size, which a shorter mapping might otherwise cut again.
            var _ = channel.map(FileChannel.MapMode.READ_WRITE, bytes - 1, 1, arena);
            return channel;
        } catch (IOException e) {
            throw refused(e);
        }
    }

    /** Part of a shared file, pinned. Only parts that some process asks for take memory. */
    public MemorySegment pinnedMemory(FileChannel shared, long offset, long bytes) {
        try {
            MemorySegment memory = shared.map(FileChannel.MapMode.READ_WRITE, offset, bytes, arena);
            LongStream.range(0, Math.ceilDiv(bytes, LOAD_BYTES))
                    .parallel()
                    .map(part -> part * LOAD_BYTES)
                    .forEach(at ->
                            memory.asSlice(at, Math.min(LOAD_BYTES, bytes - at)).load());
            return pin(memory);
        } catch (IOException e) {
            throw refused(e);
        }
    }

    public MemorySegment pin(MemorySegment memory) {
        Backend.Pin pin = gpu.pin(memory);
        onClose(pin::close);
        return memory;
    }

    @Override
    public void close() {
        if (!releases.isEmpty()) {
            gpu.settle();
        }
        while (!releases.isEmpty()) {
            releases.pop().run();
        }
    }

    private static SluiceException refused(IOException e) {
        return new SluiceException(
                "out of host memory: the system refused to map a file in memory: " + e.getMessage(), e);
    }

    private static void close(FileChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
