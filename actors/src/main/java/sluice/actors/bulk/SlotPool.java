package sluice.actors.bulk;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.model.Credits;
import sluice.actors.model.WorkClass;
import sluice.groth16.blst.NativeMemory;

/** A worker's witness memory, allocated once. Each free slot is one credit. Any thread may use it. */
public final class SlotPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SlotPool.class);

    private final SlotPlan plan;
    private final Buffers buffers;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory;
    private final Map<WorkClass, MemorySegment> parts = new EnumMap<>(WorkClass.class);
    private final Map<WorkClass, Queue<MemorySegment>> free = new EnumMap<>(WorkClass.class);

    public SlotPool(SlotPlan plan, Buffers buffers) {
        this.plan = plan;
        this.buffers = buffers;
        this.memory = plan.totalBytes() == 0 ? MemorySegment.NULL : allocate(arena, plan.totalBytes());
        long offset = 0;
        for (WorkClass work : WorkClass.values()) {
            parts.put(work, memory.asSlice(offset, plan.slots().of(work) * plan.slotBytes(work)));
            Queue<MemorySegment> slots = new ConcurrentLinkedQueue<>();
            for (int i = 0; i < plan.slots().of(work); i++) {
                slots.add(memory.asSlice(offset, plan.slotBytes(work)));
                offset += plan.slotBytes(work);
            }
            free.put(work, slots);
        }
    }

    public SlotPlan plan() {
        return plan;
    }

    /** All slots. */
    public MemorySegment memory() {
        return memory;
    }

    /** The slots of one class, for pinning. */
    public MemorySegment memory(WorkClass work) {
        return requireNonNull(parts.get(work));
    }

    /** A buffer of exactly this circuit's witness. The caller's ledger must know that a slot is free. */
    public Buffer take(String circuit, Runnable onFree) {
        Queue<MemorySegment> slots = slots(plan.work(circuit));
        long bytes = requireNonNull(plan.witnessBytes().get(circuit), circuit);
        MemorySegment slot = requireNonNull(slots.poll(), "a credit was granted without a free slot");
        LOG.debug("took a slot for {}; in flight: {}", circuit, inUse());
        return buffers.open(slot.asSlice(0, bytes), () -> {
            slots.add(slot);
            LOG.debug("freed a slot of {}; in flight: {}", circuit, inUse());
            onFree.run();
        });
    }

    /** The flight counters. They count buffers, so they cannot drift from them. */
    public Credits inUse() {
        return Credits.from(work -> plan.slots().of(work) - slots(work).size());
    }

    @Override
    public void close() {
        arena.close();
    }

    /** A page costs memory only once it is pinned or written, so slots for circuits that never come cost none. */
    private static MemorySegment allocate(Arena arena, long bytes) {
        MemorySegment padded = NativeMemory.allocate(arena, bytes + SlotPlan.ALIGNMENT);
        return padded.asSlice(Math.floorMod(-padded.address(), SlotPlan.ALIGNMENT), bytes);
    }

    private Queue<MemorySegment> slots(WorkClass work) {
        return requireNonNull(free.get(work));
    }
}
