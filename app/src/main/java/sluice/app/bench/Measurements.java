package sluice.app.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.ToLongFunction;
import sluice.actors.jobs.PartitionProof;
import sluice.actors.protocol.StageTimes;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.cli.Report;
import sluice.app.cli.Stopwatch;
import sluice.app.node.LocalProver;
import sluice.gateway.JobView;
import sluice.gateway.Submission;
import sluice.gateway.Ticket;
import sluice.groth16.prover.Checkpoint.Phase;

/** Timed runs of a prover whose parameters are loaded. The clock runs from request bytes to verified proof. */
record Measurements(LocalProver prover) {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Single(double seconds, byte[] proof) {}

    Single alone(Submission submission, DoubleConsumer progress) {
        var watch = Stopwatch.start();
        byte[] proof = prover.await(prover.submit(submission), progress).proof();
        return new Single(watch.seconds(), proof);
    }

    /** Proves one sample after another, for as long as the condition holds, and at least once. */
    Report latencies(Samples samples, BooleanSupplier more) {
        List<Double> seconds = new ArrayList<>();
        do {
            seconds.add(alone(samples.submission(seconds.size()), _ -> {}).seconds());
        } while (more.getAsBoolean());
        seconds.sort(null);
        return new Report()
                .put("count", seconds.size())
                .put("median_seconds", seconds.get(seconds.size() / 2))
                .put("slowest_seconds", seconds.getLast());
    }

    /** Queues {@code count} samples at once, from {@code first} on. The pipeline's filling and emptying both count. */
    Report sustained(Samples samples, int first, int count, DoubleConsumer progress) {
        List<GpuStatus> before = prover.devices();
        var watch = Stopwatch.start();
        List<Ticket> tickets = new ArrayList<>();
        List<CompletableFuture<Double>> ends = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            tickets.add(prover.submit(samples.submission(first + index)));
            ends.add(tickets.getLast().result().thenApply(_ -> watch.seconds()));
        }
        for (int index = 0; index < count; index++) {
            int done = index;
            prover.await(tickets.get(index), share -> progress.accept((done + share) / count));
            progress.accept((done + 1.0) / count);
        }
        List<Double> endings =
                ends.stream().map(CompletableFuture::join).sorted().toList();
        double total = endings.getLast();
        double busy = (sum(prover.devices(), GpuStatus::busyMillis) - sum(before, GpuStatus::busyMillis)) / 1e3;
        List<JobView> jobs = tickets.stream().map(prover::job).toList();
        return new Report()
                .put("count", count)
                .put("seconds_per_proof", total / count)
                .put("gpu_busy_share", busy / total / before.size())
                .put("finished_at_seconds", endings)
                .put(
                        "retried_partitions",
                        sum(
                                jobs,
                                job -> Math.max(
                                        0, job.attempts().size() - job.proofs().size())))
                .put("check_seconds_per_proof", mean(jobs, Measurements::checkMillis))
                .put("seconds_per_partition", stages(jobs));
    }

    static <T> long sum(List<T> items, ToLongFunction<T> value) {
        return items.stream().mapToLong(value).sum();
    }

    private static Report stages(List<JobView> jobs) {
        List<StageTimes> times = jobs.stream()
                .flatMap(job -> job.proofs().stream())
                .map(PartitionProof::times)
                .toList();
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

    private static long checkMillis(JobView job) {
        return job.result().orElseThrow().timings().checkMs();
    }

    private static <T> double mean(List<T> items, ToLongFunction<T> millis) {
        return items.stream().mapToLong(millis).average().orElse(0) / 1e3;
    }
}
