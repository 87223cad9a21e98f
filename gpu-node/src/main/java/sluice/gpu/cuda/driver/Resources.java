package sluice.gpu.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.stream.LongStream;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.prover.Backend;

/** Memory and events that work on a card may be using. They are freed, last first, once that work has ended. */
public final class Resources implements AutoCloseable {
    private static final long HOST_PAGE = 4096;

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
}
