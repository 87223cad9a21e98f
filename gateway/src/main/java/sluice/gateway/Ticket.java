package sluice.gateway;

import java.util.concurrent.CompletableFuture;
import sluice.gateway.jobs.JobResult;

/** One caller's claim on a job. Callers who submit the same thing share the job, and it runs while any claim stands. */
public final class Ticket {
    private final JobTable table;
    private final String jobId;
    private final int queuePosition;
    private final CompletableFuture<JobResult> result = new CompletableFuture<>();

    Ticket(JobTable table, String jobId, int queuePosition) {
        this.table = table;
        this.jobId = jobId;
        this.queuePosition = queuePosition;
    }

    public String jobId() {
        return jobId;
    }

    /** How many unfinished jobs went before this one when it was submitted. */
    public int queuePosition() {
        return queuePosition;
    }

    /** Completes normally however the job ends. After {@link #abandon} it never does. */
    public CompletableFuture<JobResult> result() {
        return result.copy();
    }

    /** Withdraws this claim. Work stops if it was the last. */
    public void cancel() {
        table.cancel(this);
    }

    /** Says that the caller has gone. With no other claim the job goes on for a while, so that a retry can join it. */
    public void abandon() {
        table.abandon(this);
    }

    void answer(JobResult answer) {
        result.complete(answer);
    }
}
