package sluice.app.client;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.CircuitOption;
import sluice.app.cli.EmptyOption;
import sluice.app.cli.RequestOptions;
import sluice.app.cli.Samples;
import sluice.app.cli.Scratch;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;

@Command(
        name = "batch",
        description = "Has a running server prove one request many times, or fixtures, and reports its throughput.")
public final class BatchCommand extends ClientCommand {
    /** All are held in memory while they are sent, and one can be 50 MB. */
    private static final int MOST_FIXTURES = 10;

    @Mixin
    private RequestOptions request = new RequestOptions();

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "How many proofs (default: 3).")
    private int count = 3;

    @Option(
            names = {"-j", "--concurrency"},
            paramLabel = "N",
            description = "How many at once (default: 1).")
    private int concurrency = 1;

    @Option(
            names = "--circuit",
            paramLabel = "ID",
            description = "In place of a request: up to " + MOST_FIXTURES + " different fixtures, sent in turn. ID is "
                    + CircuitOption.FORMAT)
    private @Nullable CircuitId circuit;

    @Mixin
    private final EmptyOption empty = new EmptyOption();

    @Override
    protected void run() throws IOException {
        if (count < 1 || concurrency < 1) {
            throw misuse("--count and --concurrency must be at least 1");
        }
        if (circuit != null && request.hasPayload()) {
            throw misuse("--circuit makes its own requests, so it cannot go with --c1 or --vanilla");
        }
        empty.check(circuit, this::misuse);
        List<SubmitProofRequest> messages;
        ProofKind kind;
        if (circuit == null) {
            ProofRequest proof = request.request();
            kind = proof.kind();
            messages = List.of(EngineClient.message(proof));
        } else {
            kind = circuit.kind();
            messages = fixtures(circuit);
        }
        try (EngineClient client = connect()) {
            // Connects outside the timing, and reports a server that is down once and not for every proof.
            client.call(engine -> engine.getStatus(GetStatusRequest.getDefaultInstance()));
            line("=== Batch Benchmark ===");
            line("proof type:  %s", kind.id());
            line("count:       %d", count);
            line("concurrency: %d%n", concurrency);
            long start = System.nanoTime();
            List<Trial> trials = proveAll(client, messages);
            summarize(trials, (System.nanoTime() - start) / 1e9);
        }
    }

    private List<SubmitProofRequest> fixtures(CircuitId id) throws IOException {
        int different = Math.min(count, MOST_FIXTURES);
        try (var scratch = Scratch.temporary()) {
            Samples samples =
                    progress().during("making fixtures", _ -> new Samples(id, different, empty.given(), scratch));
            return IntStream.range(0, different)
                    .mapToObj(index -> EngineClient.message(samples.request(index)))
                    .toList();
        }
    }

    private List<Trial> proveAll(EngineClient client, List<SubmitProofRequest> messages) {
        try (ExecutorService callers = Executors.newFixedThreadPool(concurrency)) {
            List<CompletableFuture<Trial>> trials = IntStream.rangeClosed(1, count)
                    .mapToObj(number -> CompletableFuture.supplyAsync(
                            () -> prove(number, client, messages.get((number - 1) % messages.size())), callers))
                    .toList();
            return trials.stream().map(CompletableFuture::join).toList();
        }
    }

    private Trial prove(int number, EngineClient client, SubmitProofRequest message) {
        Trial trial = attempt(client, message);
        line(
                "  [%d/%d] %s — %.1fs (prove=%d ms, queue=%d ms)",
                number,
                count,
                trial.result().getStatus(),
                trial.wall().toMillis() / 1e3,
                trial.result().getGpuComputeMs(),
                trial.result().getQueueWaitMs());
        return trial;
    }

    /** A call that is refused or cut off counts as a failed proof, and the others are still measured. */
    private static Trial attempt(EngineClient client, SubmitProofRequest message) {
        long start = System.nanoTime();
        try {
            return Trial.run(client, message);
        } catch (SluiceException e) {
            var failure = AwaitProofResponse.newBuilder()
                    .setStatus(AwaitProofResponse.Status.FAILED)
                    .setErrorMessage(String.valueOf(e.getMessage()));
            return new Trial(failure.build(), Duration.ofNanos(System.nanoTime() - start));
        }
    }

    private void summarize(List<Trial> trials, double seconds) {
        List<Trial> completed = trials.stream().filter(Trial::completed).toList();
        List<Trial> failed = trials.stream().filter(trial -> !trial.completed()).toList();
        line("%n=== Batch Summary ===");
        line("total time:    %.1fs", seconds);
        line("completed:     %d", completed.size());
        line("failed:        %d", failed.size());
        if (!completed.isEmpty()) {
            spread("wall time:", completed, trial -> trial.wall().toMillis());
            spread("prove time:", completed, trial -> trial.result().getGpuComputeMs());
            line(
                    "throughput:    %.3f proofs/min (%.1fs/proof)",
                    completed.size() * 60 / seconds, seconds / completed.size());
        }
        if (!failed.isEmpty()) {
            throw new SluiceException(failed.size() + " of " + count + " proofs failed; the first: "
                    + failed.getFirst().result().getErrorMessage());
        }
    }

    private void spread(String label, List<Trial> trials, ToLongFunction<Trial> millis) {
        DoubleSummaryStatistics seconds = trials.stream()
                .mapToDouble(trial -> millis.applyAsLong(trial) / 1e3)
                .summaryStatistics();
        line("%-14s avg=%.1fs min=%.1fs max=%.1fs", label, seconds.getAverage(), seconds.getMin(), seconds.getMax());
    }
}
