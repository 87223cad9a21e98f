package sluice.app.dashboard;

import java.util.List;
import java.util.Optional;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.telemetry.jobs.Job;
import sluice.telemetry.jobs.JobSource;

/** A gateway's jobs in the dashboard's terms. */
record GatewayJobs(ProvingService service, int checkThreads) implements JobSource {
    @Override
    public Changes changesSince(long mark) {
        JobChanges changes = service.changesSince(mark);
        return new Changes(
                changes.mark(), describe(changes.ended()), changes.resultsKept(), describe(changes.unfinished()));
    }

    @Override
    public Optional<Job> find(String id) {
        return service.job(id).map(GatewayJobs::describe);
    }

    @Override
    public void cancel(String id) {
        service.cancelForAll(id).join();
    }

    @Override
    public String metrics() {
        return service.metrics().scrape();
    }

    private static List<Job> describe(List<JobView> jobs) {
        return jobs.stream().map(GatewayJobs::describe).toList();
    }

    private static Job describe(JobView job) {
        JobInfo info = job.info();
        return new Job(
                info.id(),
                info.requestId(),
                info.digest(),
                kind(info.kind()),
                info.circuit(),
                info.partitions(),
                info.miner(),
                info.sector(),
                info.priority().ordinal(),
                info.market(),
                info.acceptedAt(),
                state(job),
                job.result().map(result -> result.timings().totalMs()).orElse(0L),
                job.result().map(JobResult::error).orElse(""),
                job.result().map(JobResult::diagnosis).orElse(null),
                job.proofs(),
                job.attempts(),
                job.attemptTimes());
    }

    private static Job.Kind kind(ProofKind kind) {
        return switch (kind) {
            case POREP -> Job.Kind.POREP;
            case SNAP -> Job.Kind.SNAP;
            case WINDOW_POST -> Job.Kind.WPOST;
            case WINNING_POST -> Job.Kind.WINNING;
        };
    }

    private static Job.State state(JobView job) {
        return switch (job.state()) {
            case CHECKING -> Job.State.CHECKING;
            case QUEUED -> Job.State.QUEUED;
            case RUNNING -> Job.State.RUNNING;
            case ENDED ->
                switch (job.result().orElseThrow().outcome()) {
                    case COMPLETED -> Job.State.COMPLETED;
                    case FAILED -> Job.State.FAILED;
                    case CANCELLED -> Job.State.CANCELLED;
                };
        };
    }
}
