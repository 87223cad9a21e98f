package sluice.gateway;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sluice.actors.model.JobSpec;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.OwedAnswer;

/** A gateway's jobs. Only its actor changes this. Any thread may read it, even while that actor is stuck. */
final class JobTable {
    /** The most ended jobs that are kept, however young. */
    static final int MAX_RESULTS = 10_000;

    private final Map<String, Job> byId = new HashMap<>();

    /** The latest job of each identity. */
    private final Map<String, Job> byIdentity = new HashMap<>();

    private final Set<Job> unfinished = new LinkedHashSet<>();
    private final Deque<Job> ended = new ArrayDeque<>();

    /** Ended ones are on no list, and the latest can still be found. */
    private final Deque<Job> canaries = new ArrayDeque<>();

    private long endings;

    synchronized void add(Job job) {
        byId.put(job.info.id(), job);
        byIdentity.put(job.info.identity(), job);
        unfinished.add(job);
    }

    /** False if it had ended already. */
    synchronized boolean end(Job job, JobResult result) {
        if (!unfinished.remove(job)) {
            return false;
        }
        job.view = job.view.ended(result);
        if (job.info.canary()) {
            canaries.add(job);
        } else {
            ended.add(job);
            endings++;
        }
        return true;
    }

    /** Takes off the list the results that are older than {@code age}, or too many. They can still be found. */
    synchronized List<Job> expire(Duration age) {
        List<Job> expired = new ArrayList<>();
        while (!ended.isEmpty() && (ended.size() > MAX_RESULTS || sinceEnd(ended.getFirst()) >= age.toMillis())) {
            expired.add(ended.removeFirst());
        }
        while (canaries.size() > 1) {
            expired.add(canaries.removeFirst());
        }
        return expired;
    }

    synchronized boolean hasExpired(Job job) {
        return !unfinished.contains(job) && !ended.contains(job);
    }

    synchronized void forget(Job job) {
        byId.remove(job.info.id());
        byIdentity.remove(job.info.identity(), job);
    }

    synchronized Optional<Job> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    synchronized Optional<Job> withIdentity(String identity) {
        return Optional.ofNullable(byIdentity.get(identity));
    }

    /** Oldest first. */
    synchronized List<Job> unfinished() {
        return List.copyOf(unfinished);
    }

    /** How many unfinished jobs are served before this one. */
    synchronized int ahead(Job job) {
        JobSpec own = job.info.spec("");
        return !unfinished.contains(job)
                ? 0
                : (int) unfinished.stream()
                        .takeWhile(other -> other != job)
                        .filter(other -> JobSpec.BY_RANK.compare(other.info.spec(""), own) <= 0)
                        .count();
    }

    synchronized List<OwedAnswer> owed() {
        return byId.values().stream()
                .flatMap(job -> job.owed.stream().map(address -> new OwedAnswer(job.info.id(), address)))
                .toList();
    }

    synchronized JobChanges changesSince(long mark) {
        List<JobView> latestFirst = ended.reversed().stream()
                .limit(endings - mark)
                .map(job -> job.view)
                .toList();
        return new JobChanges(
                endings,
                latestFirst.reversed(),
                ended.size(),
                unfinished.stream().map(job -> job.view).toList());
    }

    private static long sinceEnd(Job job) {
        return Math.max(0, job.age() - job.view.result().orElseThrow().timings().totalMs());
    }
}
