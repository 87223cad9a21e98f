package sluice.gateway.store;

import java.util.HashMap;
import java.util.Map;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.RefusedException;

/** A limit on the bytes that a set of jobs takes. */
final class Quota {
    private final String name;
    private final long limit;
    private final Map<String, Long> shares = new HashMap<>();

    /** @param name what is full when a job is refused, such as "the spool" */
    Quota(String name, long limit) {
        this.name = name;
        this.limit = limit;
    }

    synchronized void take(JobInfo job) {
        long used = used();
        if (used + job.spoolBytes() > limit) {
            throw new RefusedException("%s is full: unfinished jobs take %d of its %d MiB, and this one needs %d"
                    .formatted(name, used >> 20, limit >> 20, Math.ceilDiv(job.spoolBytes(), 1 << 20)));
        }
        restore(job);
    }

    /** Counts a job that was accepted earlier, even if the limit has been lowered since. */
    synchronized void restore(JobInfo job) {
        shares.put(job.id(), job.spoolBytes());
    }

    synchronized void giveBack(JobInfo job) {
        shares.remove(job.id());
    }

    synchronized long used() {
        return shares.values().stream().mapToLong(Long::longValue).sum();
    }
}
