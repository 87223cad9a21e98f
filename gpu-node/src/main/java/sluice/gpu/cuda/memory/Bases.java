package sluice.gpu.cuda.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Gpu.Lane;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.memory.Residency.Home;

/** A circuit's decoded bases, on the card or in pinned host memory, and the streaming that hides the difference. */
public final class Bases {
    private final Gpu gpu;
    private final Residency residency;
    private final long resident;
    private final Map<Home, MemorySegment> streamed = new HashMap<>();
    private final List<Stage> stages;

    /** A buffer for one streamed chunk at a time. */
    private record Stage(long address, Gpu.Marker filled, Gpu.Marker used) {}

    /** Only takes the memory; {@link #store} fills it. Pinning takes time, so it goes a chunk at a time. */
    public Bases(Gpu gpu, DeviceHeap heap, Resources owner, Residency residency, Runnable beforeEachChunk) {
        this.gpu = gpu;
        this.residency = residency;
        this.resident = heap.allocate(owner, residency.deviceBytes());
        long staging = resident + residency.residentBytes();
        this.stages = List.of(
                new Stage(staging, owner.marker(), owner.marker()),
                new Stage(staging + residency.stagingBytes(), owner.marker(), owner.marker()));
        for (Home home : residency.homes()) {
            if (!home.resident()) {
                beforeEachChunk.run();
                streamed.put(home, owner.pinnedMemory(home.bytes()));
            }
        }
    }

    /** Takes some consecutive bases of a set from device memory. */
    public void store(BaseSet set, int firstBase, int count, long source) {
        for (Home home : residency.homesOf(set)) {
            int from = Math.max(firstBase, home.chunk().firstBase());
            int to = Math.min(
                    firstBase + count, home.chunk().firstBase() + home.chunk().bases());
            if (from < to) {
                long offset = set.bytes(from - home.chunk().firstBase());
                long part = source + set.bytes(from - firstBase);
                if (home.resident()) {
                    gpu.copy(resident + home.offset() + offset, part, set.bytes(to - from));
                } else {
                    gpu.download(hostCopy(home).asSlice(offset, set.bytes(to - from)), part);
                }
            }
        }
    }

    /**
     * Gives each chunk of a set, with its device address, to a body that queues work on it. The next two streamed chunks
     * are always there or on their way.
     */
    public void forEachChunk(BaseSet set, ObjLongConsumer<Subset.Chunk> body) {
        List<Home> homes = residency.homesOf(set);
        Iterator<Home> toFetch = homes.stream().filter(home -> !home.resident()).iterator();
        Deque<Stage> turns = new ArrayDeque<>(stages);
        turns.forEach(stage -> fetchNext(toFetch, stage));
        for (Home home : homes) {
            if (home.resident()) {
                body.accept(home.chunk(), resident + home.offset());
            } else {
                Stage stage = turns.remove();
                stage.filled().holdBack(Lane.COMPUTE);
                body.accept(home.chunk(), stage.address());
                stage.used().place(Lane.COMPUTE);
                fetchNext(toFetch, stage);
                turns.add(stage);
            }
        }
    }

    private void fetchNext(Iterator<Home> toFetch, Stage stage) {
        if (toFetch.hasNext()) {
            stage.used().holdBack(Lane.COPY);
            gpu.upload(Lane.COPY, stage.address(), hostCopy(toFetch.next()));
            stage.filled().place(Lane.COPY);
        }
    }

    private MemorySegment hostCopy(Home home) {
        return Objects.requireNonNull(streamed.get(home));
    }
}
