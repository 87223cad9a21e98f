package sluice.gateway;

import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.JobLog;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.store.JobStore;

/**
 * Writes accepted jobs' progress to the store. A write that fails, as on a full disk, does not fail the job: it goes on
 * from memory, and at worst some of its work is done again after a restart.
 */
final class Journal implements JobLog {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    private interface Write {
        void run() throws IOException;
    }

    private final JobStore store;
    private final JobTable table;
    private volatile boolean closed;

    Journal(JobStore store, JobTable table) {
        this.store = store;
        this.table = table;
    }

    @Override
    public void record(AttemptRecord attempt) {
        String id = attempt.attempt().job();
        write(id, () -> store.record(attempt));
        table.find(id).ifPresent(job -> job.record(attempt));
    }

    @Override
    public void commit(String id, PartitionProof proof) {
        write(id, () -> store.commit(id, proof));
        table.find(id).ifPresent(job -> job.commit(proof));
    }

    /** Whether the result is now on the disk. */
    boolean end(JobInfo job, JobResult result) {
        return write(job.id(), () -> store.end(job, result));
    }

    boolean remove(JobInfo job) {
        return write(job.id(), () -> store.remove(job.id()));
    }

    private boolean write(String job, Write write) {
        try {
            write.run();
            return true;
        } catch (IOException e) {
            if (!closed) {
                LOG.warn("The store has fallen behind on job {}: {}", job, e.getMessage());
            }
            return false;
        }
    }

    /** Closes the store. Provers that are still winding down may go on reporting, to no effect. */
    void close() {
        closed = true;
        store.close();
    }
}
