package sluice.gpu.cuda.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;

/**
 * Hands out parts of one block of device memory, without touching the card. So the code that lays a circuit out also
 * measures it: it runs once on a region at address 0, and again on a block of the size that it reached.
 */
public final class Region {
    private static final long ALIGNMENT = 256;

    private final long start;
    private final List<Table> tables = new ArrayList<>();
    private long next;
    private long reached;

    private record Table(long address, long bytes, Consumer<MemorySegment> writer) {}

    public Region(long start) {
        this.start = start;
        this.next = start;
        this.reached = start;
    }

    /** Builds something on a region for its constants and one for its scratch, and uploads the constants. */
    public static <T> T layOut(
            Gpu gpu,
            DeviceHeap heap,
            Resources owner,
            Runnable beforeEachTable,
            BiFunction<Region, Region, T> constructor) {
        Region measuredTables = new Region(0);
        Region measuredScratch = new Region(0);
        var _ = constructor.apply(measuredTables, measuredScratch);
        Region tables = new Region(heap.allocate(owner, measuredTables.bytes()));
        T built = constructor.apply(tables, new Region(heap.allocate(owner, measuredScratch.bytes())));
        tables.uploadTables(gpu, beforeEachTable);
        return built;
    }

    public long take(long bytes) {
        long address = next;
        next += Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
        reached = Math.max(reached, next);
        return address;
    }

    /** Hands out the memory from an address again, for use at another time than its earlier holders. */
    public Region reuseFrom(long address) {
        next = address;
        return this;
    }

    /** Goes on after all that has been handed out. */
    public void skipToEnd() {
        next = reached;
    }

    /** Takes room for constants, which the writer puts into zeroed host memory when they are uploaded. */
    public long table(long bytes, Consumer<MemorySegment> writer) {
        long address = take(bytes);
        tables.add(new Table(address, bytes, writer));
        return address;
    }

    public long bytes() {
        return reached - start;
    }

    void uploadTables(Gpu gpu, Runnable beforeEach) {
        for (Table table : tables) {
            beforeEach.run();
            try (Resources scratch = new Resources(gpu)) {
                MemorySegment host = scratch.hostMemory(table.bytes());
                table.writer().accept(host);
                gpu.upload(Gpu.Lane.COMPUTE, table.address(), host);
            }
        }
    }
}
