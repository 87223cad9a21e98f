package sluice.telemetry.jobs;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.Running;

/** A gateway's side of the dashboard. It takes the jobs' changes once a second, and answers searches from its copy. */
public final class JobIndex {
    private static final long FAILURE_SHOWN_MILLIS = 3_600_000;
    private static final int FAILURES_SHOWN = 5;
    private static final int SECTORS_NAMED = 12;

    private record Outlook(Map<String, List<Running>> running, Map<String, Long> finishes) {}

    private static final class Count {
        long completed;
        long failed;
        long millis;
    }

    private final String gateway;
    private final JobSource source;
    private final Forecast forecast = new Forecast();
    private final Map<Job.Kind, Count> counts = new EnumMap<>(Job.Kind.class);
    private final JobList list = new JobList();
    /** By digest: Curio gives every partition of a deadline one request id, so only content tells a retry from a sibling. */
    private final SequencedMap<String, Job> failedPosts = new LinkedHashMap<>();

    private long mark;
    private volatile Outlook outlook = new Outlook(Map.of(), Map.of());

    /** Jobs that have ended already are listed, and not counted. */
    public JobIndex(String gateway, JobSource source) {
        this.gateway = gateway;
        this.source = source;
        apply(source.changesSince(0));
    }

    /** One thread calls this. */
    public Workload refresh(List<GatewayStatus> own, long now) {
        JobSource.Changes changes = source.changesSince(mark);
        List<Job> unfinished = changes.unfinished();
        Stream.concat(changes.ended().stream(), unfinished.stream()).forEach(this::takeNews);
        apply(changes);
        outlook = new Outlook(
                own.stream()
                        .flatMap(status -> status.attempts().stream())
                        .collect(Collectors.groupingBy(open -> open.attempt().job())),
                forecast.finishes(unfinished, now));
        return new Workload(
                source.checkThreads(),
                (int) unfinished.stream()
                        .filter(job -> job.state() == Job.State.CHECKING)
                        .count(),
                unfinished.size(),
                Stream.of(Job.Kind.values())
                        .map(kind -> tally(kind, unfinished, now))
                        .toList(),
                latestFailedPosts(now));
    }

    public JobQuery.Page search(JobQuery query) {
        List<Job> matches = list.newestFirst().stream().filter(query::matches).toList();
        return new JobQuery.Page(
                matches.size(),
                matches.stream()
                        .filter(query::follows)
                        .limit(query.limit() + 1L)
                        .map(this::row)
                        .toList());
    }

    public Optional<JobDetail> find(String id) {
        return source.find(id).map(job -> JobDetail.of(job, row(job), running(job)));
    }

    /** Whether this stopped it. */
    public boolean cancel(String id) {
        if (source.find(id).filter(job -> !job.state().ended()).isEmpty()) {
            return false;
        }
        source.cancel(id);
        return source.find(id).filter(job -> job.state() == Job.State.CANCELLED).isPresent();
    }

    /** Newest first, as of the last refresh. */
    public List<Job> jobs() {
        return list.newestFirst();
    }

    public String metrics() {
        return source.metrics();
    }

    public JobRow row(Job job) {
        Long finish = job.state().ended() ? null : outlook.finishes.get(job.id());
        return JobRow.of(job, gateway, running(job), finish);
    }

    private List<Running> running(Job job) {
        return job.state().ended() ? List.of() : outlook.running.getOrDefault(job.id(), List.of());
    }

    private void apply(JobSource.Changes changes) {
        mark = changes.mark();
        list.apply(changes);
        for (Job job : changes.ended()) {
            if (job.state() == Job.State.COMPLETED) {
                failedPosts.remove(job.digest());
            } else if (job.state() == Job.State.FAILED && job.kind().post()) {
                failedPosts.putLast(job.digest(), job);
            }
        }
    }

    private void takeNews(Job job) {
        job.proofs().stream()
                .skip(list.proofsSeen(job))
                .forEach(proof -> forecast.proved(job.circuit(), proof.times()));
        if (job.state() == Job.State.COMPLETED) {
            count(job.kind()).completed++;
            count(job.kind()).millis += job.totalMillis();
        } else if (job.state() == Job.State.FAILED) {
            count(job.kind()).failed++;
        }
    }

    private Count count(Job.Kind kind) {
        return counts.computeIfAbsent(kind, _ -> new Count());
    }

    private Workload.Tally tally(Job.Kind kind, List<Job> unfinished, long now) {
        Count count = count(kind);
        long oldest = unfinished.stream()
                .filter(job -> job.kind() == kind)
                .mapToLong(job -> now - job.acceptedAt())
                .max()
                .orElse(0);
        return new Workload.Tally(kind, count.completed, count.failed, count.millis, Math.max(0, oldest));
    }

    private List<Workload.FailedPost> latestFailedPosts(long now) {
        failedPosts.values().removeIf(job -> now - job.endedAt() >= FAILURE_SHOWN_MILLIS || !list.contains(job));
        return failedPosts.sequencedValues().reversed().stream()
                .limit(FAILURES_SHOWN)
                .map(this::failedPost)
                .toList();
    }

    private Workload.FailedPost failedPost(Job job) {
        List<String> faulty = job.faultySectors();
        return new Workload.FailedPost(
                row(job), faulty.stream().limit(SECTORS_NAMED).toList(), faulty.size());
    }
}
