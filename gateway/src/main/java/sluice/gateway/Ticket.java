package sluice.gateway;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import sluice.gateway.jobs.JobResult;

/** One caller's claim on a job. Callers who submit the same thing share the job, and it runs while any claim stands. */
public final class Ticket {
    private final GatewayActor gateway;
    private final Job job;
    private final int queuePosition;
    private final CompletableFuture<JobResult> ended = new CompletableFuture<>();
    private volatile CompletableFuture<JobResult> answered = ended;

    Ticket(GatewayActor gateway, Job job, int queuePosition) {
        this.gateway = gateway;
        this.job = job;
        this.queuePosition = queuePosition;
    }

    public String jobId() {
        return job.info.id();
    }

    /** How many unfinished jobs went before this one when it was submitted. */
    public int queuePosition() {
        return queuePosition;
    }

    /** Completes normally however the job ends. After {@link #abandon} it may never. */
    public CompletableFuture<JobResult> result() {
        return answered.copy();
    }

    /** Withdraws this claim. Work stops if it was the last. */
    public void cancel() {
        var _ = gateway.withdraw(job, Optional.of(this));
    }

    /** Says that the caller has gone. With no other claim the job goes on for a while, so that a retry can join it. */
    public void abandon() {
        gateway.abandon(job, this);
    }

    void answer(JobResult answer) {
        ended.complete(answer);
    }

    /** Puts a wait between the job's end and its answer, before the caller has the ticket. */
    void delay(UnaryOperator<CompletableFuture<JobResult>> wait) {
        answered = wait.apply(ended);
    }
}
