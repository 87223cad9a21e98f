package sluice.gateway.store;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.actors.model.WorkClass;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.RefusedException;

/**
 * Decides where a new job's request is kept, and whether there is room for it. Sealing is on the disk or is refused.
 * WindowPoSt is on the disk if it can be, and otherwise in memory. WinningPoSt is always in memory: it cannot wait for
 * a disk, and is worthless by the time a gateway has restarted.
 */
public final class Payloads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Payloads.class);
    private static final long MEMORY_LIMIT = 1L << 30;

    /** A 32 GiB PoRep and its inputs. With less than this above the reserve, the disk counts as full. */
    private static final long ONE_SECTOR = 64L << 20;

    private final Spool spool;
    private final Journal journal;
    private final long diskReserve;
    private final Quota sealingSpool;
    private final Quota postSpool;
    private final Quota windowMemory = new Quota("the disk cannot be written, and WindowPoSt's memory", MEMORY_LIMIT);
    private final Quota winningMemory = new Quota("WinningPoSt's memory", MEMORY_LIMIT);
    private final AtomicLong beingWritten = new AtomicLong();
    private final ExecutorService cleaner = Threads.pool("spool-cleaner", 1);

    /** Clears away the files of all but the unfinished among the {@code stored} jobs. */
    public Payloads(DataFolder folder, Journal journal, List<StoredJob> stored, long spoolLimit, long diskReserve)
            throws IOException {
        this.spool = new Spool(folder);
        this.journal = journal;
        this.diskReserve = diskReserve;
        this.sealingSpool = new Quota("the spool", spoolLimit);
        this.postSpool = new Quota("the spool for PoSt", spoolLimit);
        spool.reconcile(stored);
    }

    /** The request of a job that was unfinished at the last stop. */
    public KeptRequest restore(JobInfo job) {
        spoolOf(job).restore(job);
        return new KeptRequest.Spooled(job, spoolOf(job), spool, cleaner);
    }

    /**
     * Keeps a new job, or throws {@link RefusedException} and leaves no trace of it. It blocks.
     *
     * @param rows what the store is to have of the job
     */
    public KeptRequest accept(JobInfo job, ProofRequest request, List<Row> rows) {
        if (job.work() == WorkClass.WINNING) {
            return inMemory(winningMemory, job, request);
        }
        spoolOf(job).take(job);
        var kept = new KeptRequest.Spooled(job, spoolOf(job), spool, cleaner);
        try {
            write(job, request, rows);
            kept.written(request);
            return kept;
        } catch (IOException e) {
            kept.release();
            kept.delete();
            if (job.work() == WorkClass.SEALING) {
                throw new RefusedException("cannot spool the request: " + e.getMessage());
            }
            LOG.warn("Job {} is kept in memory only, and would not survive a restart: {}", job.id(), e.getMessage());
            return inMemory(windowMemory, job, request);
        }
    }

    /** Stores one more answer that a job owes. It blocks, and as with a new job only sealing is refused. */
    public void owe(JobInfo job, String address) {
        var stored = journal.writeInTime(job.work(), List.of(Row.owed(job.id(), address)));
        if (job.work() != WorkClass.WINNING && !stored.join() && job.work() == WorkClass.SEALING) {
            throw new RefusedException("the job store cannot be written");
        }
    }

    public long spooledBytes() {
        return sealingSpool.used() + postSpool.used();
    }

    /** Why a sector would be refused for want of disk, if it would. It asks the file system. */
    public Optional<String> diskFull() {
        return shortage(ONE_SECTOR, diskReserve);
    }

    /** Finishes deleting. */
    @Override
    public void close() {
        cleaner.close();
    }

    private Quota spoolOf(JobInfo job) {
        return job.work() == WorkClass.SEALING ? sealingSpool : postSpool;
    }

    private static KeptRequest inMemory(Quota quota, JobInfo job, ProofRequest request) {
        quota.take(job);
        return new KeptRequest.InMemory(job, quota, request);
    }

    private void write(JobInfo job, ProofRequest request, List<Row> rows) throws IOException {
        boolean sealing = job.work() == WorkClass.SEALING;
        long all = beingWritten.addAndGet(job.spoolBytes());
        try {
            Optional<String> shortage = shortage(all, sealing ? diskReserve : 0);
            if (shortage.isPresent()) {
                throw new IOException(shortage.get());
            }
            spool.write(job.id(), request);
            if (!journal.writeInTime(job.work(), rows).join()) {
                var _ = journal.write(job.work(), List.of(Row.of(job).deleted())); // It may only be late.
                throw new IOException(journal.trouble().orElse("the disk does not answer"));
            }
            spool.accept(job.id());
        } finally {
            beingWritten.addAndGet(-job.spoolBytes());
        }
    }

    private Optional<String> shortage(long bytes, long reserve) {
        long free = spool.freeBytes();
        return free - bytes >= reserve
                ? Optional.empty()
                : Optional.of(
                        "the disk is full (%d MiB are free, and %d must stay so)".formatted(free >> 20, reserve >> 20));
    }
}
