package sluice.telemetry.jobs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A sorted copy of a gateway's jobs, kept up from their changes. One thread updates it, and any may read it. */
final class JobList {
    private final NavigableMap<JobQuery.Cursor, Job> byAge = new ConcurrentSkipListMap<>();
    private final Deque<Job> byEnding = new ArrayDeque<>();
    private Map<String, Job> unfinished = Map.of();

    void apply(JobSource.Changes changes) {
        Map<String, Job> before = unfinished;
        unfinished = changes.unfinished().stream().collect(Collectors.toMap(Job::id, Function.identity()));
        byEnding.addAll(changes.ended());
        Stream.concat(changes.ended().stream(), changes.unfinished().stream())
                .forEach(job -> byAge.put(job.cursor(), job));
        // A job that was not replaced just now has been refused, or has ended and expired unseen.
        before.values().stream()
                .filter(job -> !unfinished.containsKey(job.id()))
                .forEach(job -> byAge.remove(job.cursor(), job));
        while (byEnding.size() > changes.resultsKept()) {
            byAge.remove(byEnding.removeFirst().cursor());
        }
    }

    /** How many partitions of a job that was unfinished were proved at the last update. Only for the updating thread. */
    int proofsSeen(Job job) {
        Job known = unfinished.get(job.id());
        return known == null ? 0 : known.proofs().size();
    }

    boolean contains(Job job) {
        return byAge.containsKey(job.cursor());
    }

    List<Job> newestFirst() {
        return List.copyOf(byAge.descendingMap().values());
    }
}
