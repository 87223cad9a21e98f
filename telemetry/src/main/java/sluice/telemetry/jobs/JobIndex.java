package sluice.telemetry.jobs;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.Running;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobView;

/** A gateway's jobs in order of age, with what is counted from them. It takes their changes at each report. */
public final class JobIndex {
    private static final long FAILURE_SHOWN_MILLIS = 3_600_000;
    private static final int FAILURES_SHOWN = 10;
    private static final int SECTORS_NAMED = 12;

    private record Outlook(Map<String, List<Running>> running, Map<String, Long> finishes) {}

    private static final class Count {
        long completed;
        long failed;
        long millis;
    }

    private final String gateway;
    private final int checkThreads;
    private final LongFunction<JobChanges> changesSince;
    private final Function<String, Optional<JobView>> lookup;
    private final Forecast forecast = new Forecast();
    private final Map<ProofKind, Count> counts = new EnumMap<>(ProofKind.class);
    private final NavigableMap<JobQuery.Cursor, JobView> byAge = new ConcurrentSkipListMap<>();
    private final Deque<JobView> byEnding = new ArrayDeque<>();
    /** By digest: Curio gives every partition of a deadline one request id, so only content tells a retry from a sibling. */
    private final SequencedMap<String, JobView> failedPosts = new LinkedHashMap<>();

    private Map<String, JobView> unfinished = Map.of();
    private long mark;
    private volatile Outlook outlook = new Outlook(Map.of(), Map.of());

    /** Jobs that have ended already are listed, and not counted. The functions are those of the gateway's service. */
    public JobIndex(
            String gateway,
            int checkThreads,
            LongFunction<JobChanges> changesSince,
            Function<String, Optional<JobView>> lookup) {
        this.gateway = gateway;
        this.checkThreads = checkThreads;
        this.changesSince = changesSince;
        this.lookup = lookup;
        apply(changesSince.apply(0));
    }

    public synchronized Workload refresh(List<GatewayStatus> own, long now) {
        JobChanges changes = changesSince.apply(mark);
        List<JobView> open = changes.unfinished();
        Stream.concat(changes.ended().stream(), open.stream()).forEach(this::takeNews);
        apply(changes);
        outlook = new Outlook(
                own.stream()
                        .flatMap(status -> status.attempts().stream())
                        .collect(Collectors.groupingBy(
                                attempt -> attempt.attempt().job())),
                forecast.finishes(open, now));
        failedPosts
                .values()
                .removeIf(job ->
                        now - JobRow.endOf(job) >= FAILURE_SHOWN_MILLIS || !byAge.containsKey(JobQuery.Cursor.of(job)));
        return new Workload(
                checkThreads,
                (int) open.stream()
                        .filter(job -> job.state() == JobView.State.CHECKING)
                        .count(),
                open.size(),
                Stream.of(ProofKind.values())
                        .map(kind -> tally(kind, open, now))
                        .toList(),
                failedPosts.sequencedValues().reversed().stream()
                        .limit(FAILURES_SHOWN)
                        .map(this::failedPost)
                        .toList(),
                failedPosts.size());
    }

    public JobQuery.Page search(JobQuery query) {
        List<JobView> matches = jobs().stream().filter(query::matches).toList();
        return new JobQuery.Page(
                matches.size(),
                matches.stream()
                        .filter(query::follows)
                        .limit(query.limit() + 1L)
                        .map(this::row)
                        .toList());
    }

    /** As it is now, and not as of the last refresh. */
    public Optional<JobDetail> find(String id) {
        return lookup.apply(id).map(job -> JobDetail.of(job, row(job), running(job)));
    }

    /** Takes a failed PoSt off the alerts, and says whether it was on them. */
    public synchronized boolean dismiss(String id) {
        return failedPosts.values().removeIf(job -> job.info().id().equals(id));
    }

    /** Newest first, as of the last refresh. */
    public List<JobView> jobs() {
        return List.copyOf(byAge.descendingMap().values());
    }

    public JobRow row(JobView job) {
        Long finish = job.result().isPresent()
                ? null
                : outlook.finishes.get(job.info().id());
        return JobRow.of(job, gateway, running(job), finish);
    }

    private List<Running> running(JobView job) {
        return job.result().isPresent()
                ? List.of()
                : outlook.running.getOrDefault(job.info().id(), List.of());
    }

    private void apply(JobChanges changes) {
        mark = changes.mark();
        Map<String, JobView> before = unfinished;
        unfinished = changes.unfinished().stream()
                .collect(Collectors.toMap(job -> job.info().id(), job -> job));
        byEnding.addAll(changes.ended());
        Stream.concat(changes.ended().stream(), changes.unfinished().stream())
                .forEach(job -> byAge.put(JobQuery.Cursor.of(job), job));
        // A job that was not replaced just now has been refused, or has ended and expired unseen.
        before.values().stream()
                .filter(job -> !unfinished.containsKey(job.info().id()))
                .forEach(job -> byAge.remove(JobQuery.Cursor.of(job), job));
        while (byEnding.size() > changes.resultsKept()) {
            byAge.remove(JobQuery.Cursor.of(byEnding.removeFirst()));
        }
        for (JobView job : real(changes.ended())) {
            if (JobRow.State.of(job) == JobRow.State.COMPLETED) {
                failedPosts.remove(job.info().digest());
                failedPosts.values().removeIf(failed -> repairs(job.info(), failed));
            } else if (JobRow.State.of(job) == JobRow.State.FAILED
                    && job.info().kind().isPost()) {
                failedPosts.putLast(job.info().digest(), job);
            }
        }
    }

    /** A repaired sector changes a request's content, so its retry is known by the sectors that it proves. */
    private static boolean repairs(JobInfo proved, JobView failed) {
        JobInfo lost = failed.info();
        if (proved.miner() != lost.miner()
                || !proved.circuit().equals(lost.circuit())
                || proved.order() < lost.order()) {
            return false;
        }
        List<Long> faulty = JobDetail.faultyNumbersOf(failed);
        return !faulty.isEmpty() && new HashSet<>(proved.sectors()).containsAll(faulty);
    }

    /** No proof is lost with a spare job that fails or is late. */
    private static List<JobView> real(List<JobView> jobs) {
        return jobs.stream().filter(job -> !job.info().spare()).toList();
    }

    private void takeNews(JobView job) {
        JobView before = unfinished.get(job.info().id());
        job.proofs().stream()
                .filter(proof -> before == null
                        || before.proofs().stream().noneMatch(seen -> seen.partition() == proof.partition()))
                .forEach(proof -> forecast.proved(job.info().circuit(), proof.times()));
        if (job.info().spare()) {
            return;
        }
        Count count = count(job.info().kind());
        if (JobRow.State.of(job) == JobRow.State.COMPLETED) {
            count.completed++;
            count.millis += JobRow.endOf(job) - job.info().acceptedAt();
        } else if (JobRow.State.of(job) == JobRow.State.FAILED) {
            count.failed++;
        }
    }

    private Count count(ProofKind kind) {
        return counts.computeIfAbsent(kind, _ -> new Count());
    }

    private Workload.Tally tally(ProofKind kind, List<JobView> open, long now) {
        Count count = count(kind);
        List<JobView> ofKind =
                open.stream().filter(job -> job.info().kind() == kind).toList();
        Optional<JobView> oldest = real(ofKind).stream().min(Comparator.comparing(JobQuery.Cursor::of));
        int waiting = ofKind.stream()
                .filter(job -> job.state() != JobView.State.CHECKING)
                .mapToInt(job -> Math.max(
                        0,
                        job.info().partitions()
                                - job.proofs().size()
                                - running(job).size()))
                .sum();
        return new Workload.Tally(
                kind,
                count.completed,
                count.failed,
                count.millis,
                waiting,
                oldest.map(job -> Math.max(0, now - job.info().acceptedAt())).orElse(0L),
                oldest.map(this::row).orElse(null));
    }

    private Workload.FailedPost failedPost(JobView job) {
        List<String> faulty = JobDetail.faultySectorsOf(job);
        return new Workload.FailedPost(
                row(job), faulty.stream().limit(SECTORS_NAMED).toList(), faulty.size());
    }
}
