package sluice.gateway.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.actors.model.WorkClass;
import sluice.gateway.jobs.Usage;

/**
 * The one thread that writes the store. It takes the most urgent class first, and all that waits of that class in one
 * transaction, so no amount of sealing delays a PoSt by more than one. Within a class, writes keep their order.
 */
public final class Journal implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final int MOST_AT_ONCE = 128;

    private record Write(WorkClass work, long number, List<Row> rows, CompletableFuture<Boolean> done) {}

    private final JobStore store;
    private final List<StoredJob> found;
    private final List<Usage> usage;
    private final ExecutorService thread = Threads.pool("journal", 1);
    private final Queue<Write> waiting =
            new PriorityQueue<>(Comparator.comparing(Write::work).thenComparingLong(Write::number));
    private long writes;
    private volatile @Nullable String trouble;

    /** Opens the store. A migration asks {@code keyIds} for the id of each circuit's key, if it has one now. */
    public Journal(DataFolder folder, Function<String, Optional<String>> keyIds) throws IOException {
        Recovery.Opened opened = new Recovery(folder, keyIds).open();
        this.store = opened.store();
        this.found = new ArrayList<>(opened.jobs());
        this.usage = opened.usage();
    }

    /** The jobs that the store held when it was opened, oldest first. They are handed over once. */
    public List<StoredJob> takeFound() {
        List<StoredJob> jobs = List.copyOf(found);
        found.clear();
        return jobs;
    }

    /** The totals that the store held when it was opened. */
    public List<Usage> usageFound() {
        return usage;
    }

    /** Completes with whether the rows are on the disk. It never fails: jobs go on from memory, as on a full disk. */
    public CompletableFuture<Boolean> write(WorkClass work, List<Row> rows) {
        var done = new CompletableFuture<Boolean>();
        synchronized (waiting) {
            waiting.add(new Write(work, writes++, rows, done));
        }
        try {
            thread.execute(this::writeNext);
        } catch (RejectedExecutionException closed) {
            done.complete(false);
        }
        return done;
    }

    /** The same, but false once the disk has taken longer than that class of work can wait. */
    public CompletableFuture<Boolean> writeInTime(WorkClass work, List<Row> rows) {
        return write(work, rows).completeOnTimeout(false, work == WorkClass.SEALING ? 120 : 10, TimeUnit.SECONDS);
    }

    /** The value of a job's one row of a kind, if that is there and sound. It blocks. */
    public Optional<String> read(String job, Row.Kind kind) {
        try {
            return store.read(job, kind);
        } catch (IOException e) {
            LOG.warn("The store cannot be read for job {}: {}", job, e.getMessage());
            return Optional.empty();
        }
    }

    /** Why the last write failed, if it did. */
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** After a failed write, finds out whether the next would succeed. The row is of no job, so a start drops it. */
    public void probe() {
        if (trouble != null) {
            var _ = write(WorkClass.SEALING, List.of(Row.owed("", Long.toString(System.nanoTime()))));
        }
    }

    /** Finishes the writes that wait. */
    @Override
    public void close() throws IOException {
        thread.close();
        store.close();
    }

    private void writeNext() {
        List<Write> batch = new ArrayList<>();
        synchronized (waiting) {
            while (batch.size() < MOST_AT_ONCE
                    && !waiting.isEmpty()
                    && (batch.isEmpty() || waiting.element().work == batch.getFirst().work)) {
                batch.add(waiting.remove());
            }
        }
        if (!batch.isEmpty()) {
            boolean stored =
                    attempt(batch.stream().flatMap(write -> write.rows.stream()).toList());
            batch.forEach(write -> write.done.complete(stored));
        }
    }

    private boolean attempt(List<Row> rows) {
        try {
            store.write(rows);
            if (trouble != null) {
                LOG.info("The job store can be written again");
            }
            trouble = null;
            return true;
        } catch (IOException | RuntimeException e) {
            if (trouble == null) {
                LOG.error("The job store cannot be written, so jobs go on from memory: {}", e.getMessage());
            }
            trouble = String.valueOf(e.getMessage());
            return false;
        }
    }
}
