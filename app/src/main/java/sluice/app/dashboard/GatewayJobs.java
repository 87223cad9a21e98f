package sluice.app.dashboard;

import java.util.List;
import java.util.Optional;
import sluice.dashboard.Job;
import sluice.dashboard.JobSource;
import sluice.filecoin.ProofKind;
import sluice.gateway.JobInfo;
import sluice.gateway.JobResult;
import sluice.gateway.JobView;
import sluice.gateway.ProvingService;

/** A gateway's jobs in the dashboard's terms. */
record GatewayJobs(ProvingService service, int checkThreads) implements JobSource {
    /** Each cancel withdraws one caller's claim, and a job has one for each retry that is still waiting. */
    private static final int MOST_CALLERS = 1_000;

    @Override
    public List<Job> all() {
        return service.jobs().stream().map(GatewayJobs::describe).toList();
    }

    @Override
    public Optional<Job> find(String id) {
        return service.job(id).map(GatewayJobs::describe);
    }

    @Override
    public void cancel(String id) {
        for (int i = 0;
                i < MOST_CALLERS
                        && service.job(id).filter(job -> job.result().isEmpty()).isPresent();
                i++) {
            service.cancel(id).join();
        }
    }

    @Override
    public String metrics(int provers) {
        service.metrics().countProvers(provers);
        return service.metrics().scrape();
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
