package sluice.actors.bulk;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.BufferRef;

/**
 * Bulk data with one owner, who retires it, and any number of threads that have borrowed it. It is freed when it has
 * been retired and the last of them is done, and never sooner.
 */
public final class Buffer {
    /** Keeps the memory from being reused until it is closed. */
    public final class Loan implements AutoCloseable {
        private final AtomicBoolean returned = new AtomicBoolean();

        private Loan() {}

        public MemorySegment bytes() {
            return bytes;
        }

        /** Whether the owner has given the buffer up, so that work on it is wasted. */
        public boolean recalled() {
            return retired;
        }

        @Override
        public void close() {
            if (returned.compareAndSet(false, true)) {
                leave();
            }
        }
    }

    private final BufferRef ref;
    private final MemorySegment bytes;
    private final Runnable onFree;
    private final AtomicInteger users = new AtomicInteger(1);
    private volatile boolean retired;

    Buffer(BufferRef ref, MemorySegment bytes, Runnable onFree) {
        this.ref = ref;
        this.bytes = bytes;
        this.onFree = onFree;
    }

    public BufferRef ref() {
        return ref;
    }

    /** Null once it has been retired. */
    public synchronized @Nullable Loan borrow() {
        if (retired) {
            return null;
        }
        users.incrementAndGet();
        return new Loan();
    }

    /** The owner is done with it. Repeats do nothing. */
    public void retire() {
        synchronized (this) {
            if (retired) {
                return;
            }
            retired = true;
        }
        leave();
    }

    private void leave() {
        if (users.decrementAndGet() == 0) {
            onFree.run();
        }
    }
}
