package sluice.app.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.StageTimes;
import sluice.app.cli.Report;
import sluice.gateway.jobs.JobView;
import sluice.groth16.prover.Checkpoint.Phase;

/**
 * A run of proofs that were queued at once.
 *
 * @param endings the seconds from the first submission to each result, rising
 * @param busySeconds how long a device spent proving, on average
 */
record Sustained(List<JobView> jobs, List<Double> endings, double busySeconds) {
    double secondsPerProof() {
        return endings.getLast() / jobs.size();
    }

    double busyShare() {
        return busySeconds / endings.getLast();
    }

    /** Each partition's time on its device, rising. */
    List<Double> gpuSeconds() {
        return partitions().stream().map(times -> times.gpu() / 1e3).sorted().toList();
    }

    Report report() {
        return new Report()
                .put("count", jobs.size())
                .put("seconds_per_proof", secondsPerProof())
                .put("gpu_busy_share", busyShare())
                .put("finished_at_seconds", endings)
                .put("retried_partitions", Measurements.sum(jobs, Sustained::retries))
                .put("check_seconds_per_proof", mean(jobs, Sustained::checkMillis))
                .put("seconds_per_partition", stages(partitions()));
    }

    private List<StageTimes> partitions() {
        return jobs.stream()
                .flatMap(job -> job.proofs().stream())
                .map(PartitionProof::times)
                .toList();
    }

    private static Report stages(List<StageTimes> times) {
        var phases = new Report();
        for (Phase phase : Phase.values()) {
            if (phase != Phase.LOAD) {
                phases.put(
                        phase.name().toLowerCase(Locale.ROOT),
                        mean(times, time -> time.phases().getOrDefault(phase, 0L)));
            }
        }
        return new Report()
                .put("synthesis", mean(times, StageTimes::synthesis))
                .put("transfer", mean(times, StageTimes::transfer))
                .put("gpu", mean(times, StageTimes::gpu))
                .put("gpu_phases", phases)
                .put("finalize", mean(times, StageTimes::finish));
    }

    private static long retries(JobView job) {
        return Math.max(0, job.attempts().size() - job.proofs().size());
    }

    private static long checkMillis(JobView job) {
        return job.result().orElseThrow().timings().checkMs();
    }

    private static <T> double mean(List<T> items, ToLongFunction<T> millis) {
        return items.stream().mapToLong(millis).average().orElse(0) / 1e3;
    }
}
