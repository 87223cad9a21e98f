package sluice.telemetry.model;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.ProofKind;
import sluice.telemetry.jobs.JobDetail;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/** Finds jobs. Each lives at one gateway, so all are asked, and those that do not answer are named. */
public final class JobSearch {
    /**
     * One page of jobs.
     *
     * @param gateways how many answered
     * @param next the {@code before} of the next page, or null on the last
     */
    public record Listing(
            long at,
            int total,
            int gateways,
            List<JobRow> jobs,
            @Nullable String next,
            List<String> silentGateways) {}

    private final ClusterModel model;

    public JobSearch(ClusterModel model) {
        this.model = model;
    }

    public Listing search(JobQuery query) {
        GatewayAnswers<JobQuery.Page> pages = GatewayAnswers.to(model.snapshot(), probe -> probe.search(query));
        List<JobRow> rows = pages.given().values().stream()
                .flatMap(page -> page.jobs().stream())
                .sorted(Comparator.comparing(JobRow::cursor).reversed())
                .toList();
        return new Listing(
                model.snapshot().at(),
                pages.given().values().stream().mapToInt(JobQuery.Page::total).sum(),
                pages.given().size(),
                rows.stream().limit(query.limit()).map(this::explained).toList(),
                rows.size() > query.limit()
                        ? rows.get(query.limit() - 1).cursor().toString()
                        : null,
                pages.silent());
    }

    public JobDetail find(String id) {
        GatewayAnswers<Probe.Found> answers = GatewayAnswers.to(model.snapshot(), probe -> probe.find(id));
        return answers.given().values().stream()
                .flatMap(found -> Stream.ofNullable(found.job()))
                .findFirst()
                .map(found -> new JobDetail(explained(found.job()), found.faultySectors(), found.attempts()))
                .orElseThrow(() -> new NotFoundException(
                        answers.silent().isEmpty()
                                ? "no job has this id; results are kept for jobs.keep-results"
                                : "no gateway that answers has this job, and these do not answer: "
                                        + String.join(", ", answers.silent())));
    }

    /** A job that something holds up has no expected finish. */
    private JobRow explained(JobRow job) {
        if (!job.waits()) {
            return job;
        }
        Snapshot cluster = model.snapshot();
        return cluster.node(job.gateway())
                .map(gateway -> gateway.report().health())
                .flatMap(health -> health.obstacle(job.circuit()))
                .or(() -> Optional.of("no Coordinator answers")
                        .filter(_ -> job.kind() != ProofKind.WINNING_POST
                                && cluster.coordinator().isEmpty()))
                .map(obstacle -> job.waiting(obstacle, null))
                .orElseGet(() -> job.waiting("its turn for a device has not come", job.expectedAt()));
    }
}
