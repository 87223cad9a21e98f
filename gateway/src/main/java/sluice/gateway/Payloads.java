package sluice.gateway;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.RefusedException;
import sluice.gateway.store.JobStore;
import sluice.gateway.store.Spool;

/**
 * Decides where each unfinished job's payload is kept, and whether there is room for it. Sealing is on the disk or is
 * refused. WindowPoSt is on the disk if it can be, and otherwise in memory. WinningPoSt is always in memory: it cannot
 * wait for a disk, and is worthless by the time a gateway has restarted.
 */
final class Payloads {
    private static final Logger LOG = LoggerFactory.getLogger(Payloads.class);
    private static final long MEMORY_LIMIT = 1L << 30;

    private sealed interface Kept {}

    private record RequestInMemory(ProofRequest request) implements Kept {}

    private record InputsInMemory(CheckedRequest checked) implements Kept {}

    private enum OnDisk implements Kept {
        REQUEST,
        REQUEST_AND_INPUTS
    }

    private final Spool spool;
    private final JobStore store;
    private final long diskReserve;
    private final Quota sealingSpool;
    private final Quota postSpool;
    private final Quota windowMemory = new Quota("the disk cannot be written, and WindowPoSt's memory", MEMORY_LIMIT);
    private final Quota winningMemory = new Quota("WinningPoSt's memory", MEMORY_LIMIT);
    private final AtomicLong beingWritten = new AtomicLong();
    private final Map<String, Kept> kept = new ConcurrentHashMap<>();

    Payloads(Spool spool, JobStore store, GatewaySettings settings) {
        this.spool = spool;
        this.store = store;
        this.diskReserve = settings.diskReserve();
        this.sealingSpool = new Quota("the spool", settings.spoolLimit());
        this.postSpool = new Quota("the spool for PoSt", settings.spoolLimit());
    }

    /** Takes over the files of the jobs that were unfinished at the last stop, and deletes all others. */
    void restore(List<JobInfo> unfinished) throws IOException {
        spool.keepOnly(unfinished.stream().map(JobInfo::id).collect(Collectors.toSet()));
        for (JobInfo job : unfinished) {
            (job.kind().isPost() ? postSpool : sealingSpool).restore(job);
            kept.put(job.id(), OnDisk.REQUEST);
        }
    }

    /** Keeps a new job, or throws {@link RefusedException} and leaves no trace of it. */
    void accept(JobInfo job, ProofRequest request) {
        if (job.kind() == ProofKind.WINNING_POST) {
            keepInMemory(winningMemory, job, request);
            return;
        }
        boolean post = job.kind().isPost();
        (post ? postSpool : sealingSpool).take(job);
        try {
            write(job, request, post ? 0 : diskReserve);
        } catch (IOException e) {
            release(job);
            if (!post) {
                throw new RefusedException("cannot spool the request: " + e.getMessage());
            }
            LOG.warn("Job {} is kept in memory only, and would not survive a restart: {}", job.id(), e.getMessage());
            keepInMemory(windowMemory, job, request);
        }
    }

    private void keepInMemory(Quota quota, JobInfo job, ProofRequest request) {
        quota.take(job);
        kept.put(job.id(), new RequestInMemory(request));
    }

    private void write(JobInfo job, ProofRequest request, long reserve) throws IOException {
        long needed = beingWritten.addAndGet(job.spoolBytes()) + reserve;
        try {
            long free = spool.freeBytes();
            if (free < needed) {
                throw new IOException(
                        "the disk is full (%d MiB are free, and %d must stay so)".formatted(free >> 20, reserve >> 20));
            }
            spool.writeRequest(job, request);
            store.add(job);
            kept.put(job.id(), OnDisk.REQUEST);
        } finally {
            beingWritten.addAndGet(-job.spoolBytes());
        }
    }

    /** Parses and checks the job's request, and keeps its partitions' inputs where the request is. */
    CheckedRequest check(JobInfo job) throws IOException {
        if (kept.get(job.id()) instanceof RequestInMemory held) {
            CheckedRequest checked = CheckedRequest.check(held.request());
            kept.replace(job.id(), new InputsInMemory(checked));
            return checked;
        }
        CheckedRequest checked = CheckedRequest.check(spool.readRequest(job));
        try {
            spool.writeInputs(job, checked);
            kept.replace(job.id(), OnDisk.REQUEST_AND_INPUTS);
        } catch (IOException e) {
            LOG.warn("Job {} will be parsed again for each partition: {}", job.id(), e.getMessage());
        }
        if (!kept.containsKey(job.id())) {
            spool.remove(job.id()); // It was cancelled during the check.
        }
        return checked;
    }

    /** One partition's input, of a job that has been checked. */
    byte[] input(JobInfo job, int partition) throws IOException {
        Kept where = kept.get(job.id());
        if (where instanceof InputsInMemory held) {
            return held.checked().partitionInput(partition);
        }
        return where == OnDisk.REQUEST_AND_INPUTS
                ? spool.readInput(job, partition)
                : check(job).partitionInput(partition);
    }

    void release(JobInfo job) {
        forget(job);
        try {
            spool.remove(job.id());
        } catch (IOException e) {
            LOG.warn("The files of job {} stay until the next start: {}", job.id(), e.toString());
        }
    }

    /** Stops counting a job and leaves its files. */
    void forget(JobInfo job) {
        kept.remove(job.id());
        List.of(sealingSpool, postSpool, windowMemory, winningMemory).forEach(quota -> quota.giveBack(job));
    }

    long spooledBytes() {
        return sealingSpool.used() + postSpool.used();
    }
}
