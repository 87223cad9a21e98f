package sluice.app.bench;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.CircuitOption;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Stopwatch;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.Circuits;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.groth16.blst.NativeMemory;

@Command(name = "synth", description = "Times witness synthesis for one partition, on one core unless told otherwise.")
final class SynthCommand extends BaseCommand {
    @Mixin
    private final CircuitOption circuit = new CircuitOption();

    @Option(names = "--count", paramLabel = "N", description = "Timed partitions, after one to warm up (default: 5).")
    private int count = 5;

    @Option(names = "--threads", paramLabel = "N", description = "Threads that share a partition (default: 1).")
    private int threads = 1;

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        if (count < 1 || threads < 1) {
            throw misuse("--count and --threads must be at least 1");
        }
        CircuitId id = circuit.id();
        CheckedRequest fixture =
                progress().during("making a fixture", _ -> CheckedRequest.check(Fixtures.create(id, 1)));
        List<Double> seconds = time(fixture);
        List<Double> warm = seconds.stream().skip(1).sorted().toList();
        format.print(
                out(),
                new Report()
                        .put("circuit", id.toString())
                        .put("threads", threads)
                        .put("count", count)
                        .put("seconds_per_partition", warm.get(count / 2))
                        .put("fastest_seconds", warm.getFirst())
                        .put("slowest_seconds", warm.getLast())
                        .put("cold_seconds", seconds.getFirst())
                        .put("witness_bytes", Circuits.layout(id).bytes()));
    }

    private List<Double> time(CheckedRequest fixture) throws IOException {
        try (Arena arena = Arena.ofShared();
                ExecutorService pool = Executors.newFixedThreadPool(Math.max(1, threads - 1))) {
            Executor helpers = threads == 1 ? Runnable::run : pool;
            MemorySegment buffer = NativeMemory.allocate(
                    arena, Circuits.layout(fixture.circuit()).bytes());
            return progress().during("synthesizing", step -> {
                List<Double> seconds = new ArrayList<>();
                for (int round = 0; round <= count; round++) {
                    byte[] input = fixture.partitionInput(round % fixture.partitions());
                    var watch = Stopwatch.start();
                    Circuits.synthesize(fixture.circuit(), input, buffer, helpers, () -> {});
                    seconds.add(watch.seconds());
                    step.reached((round + 1.0) / (count + 1));
                }
                return seconds;
            });
        }
    }
}
