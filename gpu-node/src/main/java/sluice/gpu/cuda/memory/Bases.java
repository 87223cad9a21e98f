package sluice.gpu.cuda.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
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
    private final Deque<Stage> free = new ArrayDeque<>();
    private final Deque<Arrival> arriving = new ArrayDeque<>();
    private final Deque<Home> expected = new ArrayDeque<>();

    /** A buffer for one streamed chunk at a time. */
    private record Stage(long address, Gpu.Marker filled, Gpu.Marker used) {}

    private record Arrival(Home home, Stage stage) {}

    /**
     * Only takes the memory; {@link #store} fills it. Pinning takes time, so it goes a chunk at a time.
     *
     * @param names says what a set holds. Processes that give the same text share one host copy of its streamed chunks,
     *     and each writes the same bytes there, so that none waits for another or takes its word
     */
    public Bases(
            Gpu gpu,
            DeviceHeap heap,
            Resources owner,
            Residency residency,
            Function<BaseSet, String> names,
            Runnable beforeEachChunk) {
        this.gpu = gpu;
        this.residency = residency;
        this.resident = heap.allocate(owner, residency.deviceBytes());
        long staging = resident + residency.residentBytes();
        free.add(new Stage(staging, owner.marker(), owner.marker()));
        free.add(new Stage(staging + residency.stagingBytes(), owner.marker(), owner.marker()));
        Map<BaseSet, FileChannel> files = new HashMap<>();
        for (Home home : residency.homes()) {
            if (!home.resident()) {
                beforeEachChunk.run();
                BaseSet set = home.set();
                FileChannel file = files.computeIfAbsent(
                        set,
                        _ -> owner.sharedFile(
                                fileName(names.apply(set)),
                                set.bytes(set.variables().members())));
                streamed.put(
                        home, owner.pinnedMemory(file, set.bytes(home.chunk().firstBase()), home.bytes()));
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

    /** In the order in which {@link #forEachChunk} takes them. */
    public List<Home> homesOf(BaseSet set) {
        return residency.homesOf(set);
    }

    /**
     * Says which chunks come next, in place of whatever was said before. The next two that are streamed are then always
     * there or on their way. A wrong forecast costs only time.
     */
    public void expect(List<Home> homes) {
        arriving.forEach(arrival -> free.add(arrival.stage));
        arriving.clear();
        expected.clear();
        homes.stream().filter(home -> !home.resident()).forEach(expected::add);
        fetch();
    }

    /** Visits each chunk of a set. */
    public void forEachChunk(BaseSet set, ObjLongConsumer<Subset.Chunk> body) {
        List<Home> homes = homesOf(set);
        if (!homes.stream().filter(home -> !home.resident()).limit(1).allMatch(this::isNext)) {
            expect(homes);
        }
        homes.forEach(home -> visit(home, body));
    }

    /** Gives a chunk, with its device address, to a body that queues work on it. */
    public void visit(Home home, ObjLongConsumer<Subset.Chunk> body) {
        if (home.resident()) {
            body.accept(home.chunk(), resident + home.offset());
            return;
        }
        if (!isNext(home)) {
            expect(List.of(home));
        }
        Stage stage = arriving.remove().stage;
        try {
            stage.filled().holdBack(Lane.COMPUTE);
            body.accept(home.chunk(), stage.address());
        } finally {
            free.add(stage);
        }
        stage.used().place(Lane.COMPUTE);
        fetch();
    }

    /** The number changes with the form of a decoded point. */
    private static String fileName(String content) {
        return "sluice-bases-1-" + UUID.nameUUIDFromBytes(content.getBytes(UTF_8));
    }

    private boolean isNext(Home home) {
        return !arriving.isEmpty() && arriving.getFirst().home.equals(home);
    }

    private void fetch() {
        while (!free.isEmpty() && !expected.isEmpty()) {
            var arrival = new Arrival(expected.remove(), free.remove());
            arriving.add(arrival);
            arrival.stage.used().holdBack(Lane.COPY);
            gpu.upload(Lane.COPY, arrival.stage.address(), hostCopy(arrival.home));
            arrival.stage.filled().place(Lane.COPY);
        }
    }

    private MemorySegment hostCopy(Home home) {
        return Objects.requireNonNull(streamed.get(home));
    }
}
