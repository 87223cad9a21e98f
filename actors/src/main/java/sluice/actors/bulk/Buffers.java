package sluice.actors.bulk;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.BufferRef;

/** Every live buffer of one process, by id. An id is never reused, so a late message cannot reach another's data. */
public final class Buffers {
    private final String process;
    private final Map<Long, Buffer> live = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private volatile String courier = "";

    public Buffers(String process) {
        this.process = process;
    }

    /** Sets the address from which other processes pull the buffers that are opened from now on. */
    public void servedAt(String address) {
        courier = address;
    }

    /** {@code onFree} runs once, on the last thread to use the memory. */
    public Buffer open(MemorySegment bytes, Runnable onFree) {
        long id = lastId.incrementAndGet();
        var buffer = new Buffer(new BufferRef(process, courier, id, bytes.byteSize()), bytes, () -> {
            live.remove(id);
            onFree.run();
        });
        live.put(id, buffer);
        return buffer;
    }

    /** Whether the data is in this process, so that it can be borrowed and need not be pulled. */
    public boolean local(BufferRef ref) {
        return ref.process().equals(process);
    }

    /** Null if that buffer of this process has been retired. */
    public Buffer.@Nullable Loan borrow(long id) {
        Buffer buffer = live.get(id);
        return buffer == null ? null : buffer.borrow();
    }

    int count() {
        return live.size();
    }

    long bytes() {
        return live.values().stream().mapToLong(buffer -> buffer.ref().bytes()).sum();
    }
}
