package sluice.actors.bulk;

import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import sluice.actors.host.ActorHost;
import sluice.actors.model.BufferRef;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Chunk;
import sluice.actors.protocol.Message.Gone;
import sluice.actors.protocol.Message.Pull;
import sluice.actors.protocol.Message.ToBulkTransfer;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.groth16.SluiceException;

/**
 * Moves buffers between processes. The receiver pulls by offset, most urgent first and straight into its own buffer, so
 * a sender keeps no state and cannot flood anyone. A chunk that is lost or damaged is asked for again.
 * When it throws, its transfers fail, and their attempts are tried again.
 */
public final class BulkTransfer extends ActorHost<ToBulkTransfer> {
    /** Chunks in flight to one process. It is far below the 256 messages at which Pekko's large-message queue drops. */
    private static final int WINDOW = 8;

    private final Buffers buffers;
    private final int chunkBytes;
    private final Map<Long, Transfer> transfers = new HashMap<>();
    private long lastTransfer;
    private long bytesReceived;
    private long corruptChunks;

    public BulkTransfer(String name, Timing timing, Buffers buffers, int chunkBytes) {
        super(name, Role.COURIER, ToBulkTransfer.class, timing);
        this.buffers = buffers;
        this.chunkBytes = chunkBytes;
    }

    /**
     * Fills a buffer from one of the same length in another process. Any thread may call this. It fails if the source
     * is gone or silent, or if the target is retired. The future completes on the actor, so its callbacks must not block.
     */
    public CompletableFuture<Void> pull(BufferRef source, Buffer target, JobSpec job) {
        var done = new CompletableFuture<Void>();
        post(now -> {
            Buffer.Loan loan = source.bytes() == target.ref().bytes() ? target.borrow() : null;
            if (loan == null) {
                done.completeExceptionally(new SluiceException("no buffer awaits these " + source.bytes() + " bytes"));
            } else {
                lastTransfer++;
                transfers.put(lastTransfer, new Transfer(lastTransfer, source, loan, job, chunkBytes, done));
                advance(now);
            }
        });
        return done;
    }

    /** Lets go of retired targets now, and not at the next chunk or tick. */
    public void sweep() {
        post(this::advance);
    }

    @Override
    protected void receive(ToBulkTransfer message, long now) {
        switch (message) {
            case Pull pull -> send(pull.replyTo(), read(pull));
            case Chunk chunk -> store(chunk, now);
            case Gone gone -> fail(transfers.get(gone.transfer()), "the sender no longer has the data");
        }
        advance(now);
    }

    @Override
    protected void tick(long now) {
        for (Transfer transfer : List.copyOf(transfers.values())) {
            transfer.expire(now - timing().tick());
            if (transfer.stalled(now - timing().silence())) {
                fail(transfer, "the sender stopped sending sound data");
            }
        }
        advance(now);
    }

    @Override
    protected void recover(Throwable failure, long now) {
        List.copyOf(transfers.values()).forEach(transfer -> fail(transfer, name() + " restarted"));
    }

    @Override
    protected Status status(long now) {
        return new TransferStatus(
                name(), buffers.count(), buffers.bytes(), transfers.size(), bytesReceived, corruptChunks);
    }

    private Message read(Pull pull) {
        try (Buffer.Loan loan = buffers.borrow(pull.buffer())) {
            if (loan == null) {
                return new Gone(pull.transfer());
            }
            byte[] bytes = loan.bytes().asSlice(pull.offset(), pull.length()).toArray(ValueLayout.JAVA_BYTE);
            return new Chunk(pull.transfer(), pull.offset(), bytes, checksum(bytes));
        }
    }

    private void store(Chunk chunk, long now) {
        Transfer transfer = transfers.get(chunk.transfer());
        if (transfer == null || !transfer.claim(chunk.offset())) {
            return;
        }
        if (chunk.bytes().length == transfer.length(chunk.offset()) && checksum(chunk.bytes()) == chunk.checksum()) {
            transfer.store(chunk, now);
            bytesReceived += chunk.bytes().length;
        } else {
            corruptChunks++;
            transfer.askAgain(chunk.offset());
        }
    }

    private void advance(long now) {
        List<Transfer> inOrder =
                transfers.values().stream().sorted(Transfer.BY_URGENCY).toList();
        int inFlight =
                inOrder.stream().mapToInt(transfer -> transfer.asked.size()).sum();
        for (Transfer transfer : inOrder) {
            if (transfer.target.recalled()) {
                fail(transfer, "the data is no longer wanted");
            } else if (transfer.complete()) {
                close(transfer).complete(null);
            } else {
                // WinningPoSt does not wait for chunks that others have already asked for.
                while (transfer.wantsMore(WINDOW) && (inFlight < WINDOW || transfer.job.work() == WorkClass.WINNING)) {
                    send(transfer.source.courier(), transfer.askNext(address().orElseThrow(), now));
                    inFlight++;
                }
            }
        }
    }

    private void fail(@Nullable Transfer transfer, String reason) {
        if (transfer != null) {
            close(transfer).completeExceptionally(new SluiceException(reason));
        }
    }

    private CompletableFuture<Void> close(Transfer transfer) {
        transfers.remove(transfer.id);
        transfer.target.close();
        return transfer.done;
    }

    private static int checksum(byte[] bytes) {
        var crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
