package sluice.app.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.ToLongFunction;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.cli.Report;
import sluice.app.cli.Samples;
import sluice.app.cli.Stopwatch;
import sluice.app.node.LocalProver;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.Submission;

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
    Sustained sustained(Samples samples, int first, int count, DoubleConsumer progress) {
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
        double busy = (sum(prover.devices(), GpuStatus::busyMillis) - sum(before, GpuStatus::busyMillis)) / 1e3;
        return new Sustained(tickets.stream().map(prover::job).toList(), endings, busy / before.size());
    }

    static <T> long sum(List<T> items, ToLongFunction<T> value) {
        return items.stream().mapToLong(value).sum();
    }
}
