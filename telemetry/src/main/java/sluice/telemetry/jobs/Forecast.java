package sluice.telemetry.jobs;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.actors.model.JobSpec;
import sluice.actors.model.StageTimes;
import sluice.gateway.jobs.JobView;

/**
 * When a gateway's jobs should finish. Work is counted in device time, so that kinds can be added up, and a job waits
 * for all the work ahead of it at the pace of the last few minutes in which there was any. One thread uses it.
 */
final class Forecast {
    private static final double MEMORY_MILLIS = 120_000;
    private static final double NEWEST_WEIGHT = 0.2;

    private final Map<String, Double> partitionMillis = new HashMap<>();
    private double workDone;
    private double timeTaken;
    private long lastAt;

    void proved(String circuit, StageTimes times) {
        double millis = Math.max(1, times.gpu());
        partitionMillis.merge(circuit, millis, (mean, next) -> mean + NEWEST_WEIGHT * (next - mean));
        workDone += millis;
    }

    /** In milliseconds since 1970, by job. A job is left out until a partition of its circuit has been timed. */
    Map<String, Long> finishes(List<JobView> unfinished, long now) {
        long elapsed = lastAt == 0 || unfinished.isEmpty() ? 0 : Math.max(0, now - lastAt);
        lastAt = now;
        double kept = Math.exp(-elapsed / MEMORY_MILLIS);
        workDone *= kept;
        timeTaken = timeTaken * kept + elapsed;

        Map<String, Long> finishes = new HashMap<>();
        double ahead = 0;
        for (JobView job : unfinished.stream()
                .sorted(Comparator.comparing(job -> job.info().spec(""), JobSpec.BY_URGENCY))
                .toList()) {
            Double each = partitionMillis.get(job.info().circuit());
            if (each != null && workDone >= 1) {
                ahead += each * (job.info().partitions() - job.proofs().size());
                finishes.put(job.info().id(), now + Math.round(Math.max(each, ahead * timeTaken / workDone)));
            }
        }
        return finishes;
    }
}
