package sluice.dashboard;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.Running;

/** A gateway's side of the dashboard. It lists the jobs once a second, and answers searches from that list. */
final class JobDesk {
    private static final long FAILURE_SHOWN_MILLIS = 3_600_000;
    private static final int FAILURES_SHOWN = 5;
    private static final int ENDED = -1;

    private record Listing(List<Job> newestFirst, Map<String, List<Running>> running, Map<String, Long> finishes) {}

    private static final class Count {
        long completed;
        long failed;
        long millis;
    }

    private final String gateway;
    private final JobSource source;
    private final Forecast forecast = new Forecast();
    private final Map<Job.Kind, Count> counts = new EnumMap<>(Job.Kind.class);
    /** How many proofs each job had when it was last listed, or {@link #ENDED}. */
    private Map<String, Integer> seen = new HashMap<>();

    private volatile Listing listing = new Listing(List.of(), Map.of(), Map.of());

    JobDesk(String gateway, JobSource source) {
        this.gateway = gateway;
        this.source = source;
        source.all().forEach(job -> seen.put(job.id(), progress(job)));
    }

    /** One thread calls this. */
    JobDigest refresh(List<GatewayStatus> own, long now) {
        List<Job> jobs = source.all().stream()
                .sorted(Comparator.comparingLong(Job::acceptedAt)
                        .thenComparing(Job::id)
                        .reversed())
                .toList();
        List<Job> unfinished = jobs.stream().filter(job -> !job.state().ended()).toList();
        takeNews(jobs);
        listing = new Listing(
                jobs,
                own.stream()
                        .flatMap(status -> status.attempts().stream())
                        .collect(Collectors.groupingBy(open -> open.attempt().job())),
                forecast.finishes(unfinished, now));
        return new JobDigest(
                source.checkThreads(),
                (int) unfinished.stream()
                        .filter(job -> job.state() == Job.State.CHECKING)
                        .count(),
                unfinished.size(),
                Stream.of(Job.Kind.values())
                        .map(kind -> tally(kind, unfinished, now))
                        .toList(),
                failedPosts(jobs, now));
    }

    JobQuery.Page search(JobQuery query) {
        List<Job> matches = listing.newestFirst.stream().filter(query::matches).toList();
        return new JobQuery.Page(
                matches.size(),
                matches.stream()
                        .filter(query::follows)
                        .limit(query.limit() + 1L)
                        .map(this::row)
                        .toList());
    }

    Optional<JobDetail> find(String id) {
        return source.find(id).map(job -> JobDetail.of(job, row(job), running(job)));
    }

    /** Whether this stopped it. */
    boolean cancel(String id) {
        if (source.find(id).filter(job -> !job.state().ended()).isEmpty()) {
            return false;
        }
        source.cancel(id);
        return source.find(id).filter(job -> job.state() == Job.State.CANCELLED).isPresent();
    }

    /** Newest first, as of the last refresh. */
    List<Job> jobs() {
        return listing.newestFirst;
    }

    String metrics(Snapshot cluster) {
        return source.metrics(cluster.parties().devices().size());
    }

    JobRow row(Job job) {
        Long finish = job.state().ended() ? null : listing.finishes.get(job.id());
        return JobRow.of(job, gateway, running(job), finish);
    }

    private List<Running> running(Job job) {
        return job.state().ended() ? List.of() : listing.running.getOrDefault(job.id(), List.of());
    }

    private static int progress(Job job) {
        return job.state().ended() ? ENDED : job.proofs().size();
    }

    private void takeNews(List<Job> jobs) {
        Map<String, Integer> before = seen;
        seen = HashMap.newHashMap(jobs.size());
        for (Job job : jobs) {
            seen.put(job.id(), progress(job));
            int proofs = before.getOrDefault(job.id(), 0);
            if (proofs == ENDED) {
                continue;
            }
            job.proofs().stream().skip(proofs).forEach(proof -> forecast.proved(job.circuit(), proof.times()));
            if (job.state() == Job.State.COMPLETED) {
                count(job.kind()).completed++;
                count(job.kind()).millis += job.totalMillis();
            } else if (job.state() == Job.State.FAILED) {
                count(job.kind()).failed++;
            }
        }
    }

    private Count count(Job.Kind kind) {
        return counts.computeIfAbsent(kind, _ -> new Count());
    }

    private JobDigest.Tally tally(Job.Kind kind, List<Job> unfinished, long now) {
        Count count = count(kind);
        long oldest = unfinished.stream()
                .filter(job -> job.kind() == kind)
                .mapToLong(job -> now - job.acceptedAt())
                .max()
                .orElse(0);
        return new JobDigest.Tally(kind, count.completed, count.failed, count.millis, Math.max(0, oldest));
    }

    /** Curio gives every partition of a deadline one request id, so only the content tells a retry from a sibling. */
    private List<JobRow> failedPosts(List<Job> newestFirst, long now) {
        Set<String> superseded = new HashSet<>();
        return newestFirst.stream()
                .filter(job -> job.kind().post() && now - job.endedAt() < FAILURE_SHOWN_MILLIS)
                .filter(job -> job.state() == Job.State.COMPLETED || job.state() == Job.State.FAILED)
                .filter(job -> superseded.add(job.digest()))
                .filter(job -> job.state() == Job.State.FAILED)
                .limit(FAILURES_SHOWN)
                .map(this::row)
                .toList();
    }
}
