package sluice.actors.bulk;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import sluice.actors.model.BufferRef;
import sluice.actors.model.JobSpec;
import sluice.actors.protocol.Message.Chunk;
import sluice.actors.protocol.Message.Pull;

/** One buffer on its way from another process: which chunks are asked for, and which are still to ask for. */
final class Transfer {
    static final Comparator<Transfer> BY_URGENCY = Comparator.<Transfer, JobSpec>comparing(
                    transfer -> transfer.job, JobSpec.BY_URGENCY)
            .thenComparingLong(transfer -> transfer.id);

    final long id;
    final BufferRef source;
    final Buffer.Loan target;
    final JobSpec job;
    final CompletableFuture<Void> done;
    /** When each outstanding chunk was asked for, by offset. */
    final Map<Long, Long> asked = new HashMap<>();

    private final int chunkBytes;
    private final Deque<Long> again = new ArrayDeque<>();
    private long nextOffset;
    private long waitingSince = -1;
    private boolean limping;

    Transfer(long id, BufferRef source, Buffer.Loan target, JobSpec job, int chunkBytes, CompletableFuture<Void> done) {
        this.id = id;
        this.source = source;
        this.target = target;
        this.job = job;
        this.chunkBytes = chunkBytes;
        this.done = done;
    }

    /** A transfer whose source has stopped answering asks for one chunk at a time, and leaves the window to others. */
    boolean wantsMore(int window) {
        return asked.size() < (limping ? 1 : window) && (!again.isEmpty() || nextOffset < source.bytes());
    }

    Pull askNext(String replyTo, long now) {
        long offset = again.isEmpty() ? nextOffset : again.remove();
        nextOffset = Math.max(nextOffset, offset + chunkBytes);
        asked.put(offset, now);
        if (waitingSince < 0) {
            waitingSince = now;
        }
        return new Pull(replyTo, id, source.id(), offset, length(offset));
    }

    int length(long offset) {
        return (int) Math.min(chunkBytes, source.bytes() - offset);
    }

    /** Takes a chunk off the lists, and returns whether it was still wanted. */
    boolean claim(long offset) {
        return asked.remove(offset) != null || again.remove(offset);
    }

    void askAgain(long offset) {
        again.add(offset);
    }

    void store(Chunk chunk, long now) {
        MemorySegment.copy(
                MemorySegment.ofArray(chunk.bytes()), 0, target.bytes(), chunk.offset(), chunk.bytes().length);
        limping = false;
        waitingSince = asked.isEmpty() ? -1 : now;
    }

    /**
     * Gives up on the chunks that were asked for before a time, if none has come since. While some are coming the link
     * is only slow, and asking twice would make it slower.
     */
    void expire(long before) {
        if (!stalled(before)) {
            return;
        }
        for (var request : List.copyOf(asked.entrySet())) {
            if (request.getValue() < before) {
                again.add(request.getKey());
                asked.remove(request.getKey());
                limping = true;
            }
        }
    }

    /** Whether it has been asking, with no sound chunk in return, since before a time. */
    boolean stalled(long before) {
        return waitingSince >= 0 && waitingSince < before;
    }

    boolean complete() {
        return asked.isEmpty() && again.isEmpty() && nextOffset >= source.bytes();
    }
}
