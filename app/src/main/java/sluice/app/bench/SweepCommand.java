package sluice.app.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.CircuitOption;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Samples;
import sluice.app.cli.Scratch;
import sluice.app.cli.Sizes;
import sluice.app.cli.Table;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.Circuits;

@Command(
        name = "sweep",
        description = {
            "Times a queue of proofs for each number of synthesis workers and of credits, loading the parameters once.",
            BenchParameters.HELP
        })
final class SweepCommand extends BaseCommand {
    private static final int MOST = 1000;

    @Mixin
    private final CircuitOption circuit = new CircuitOption();

    @Option(
            names = "--workers",
            paramLabel = "N",
            split = ",",
            description = "The values of synthesis.threads (default: 1, 4 and one for each core).")
    private List<Integer> workers = List.of();

    @Option(
            names = "--credits",
            paramLabel = "N",
            split = ",",
            defaultValue = "2,4,8,16",
            description = "The numbers of witness slots at each device (default: 2,4,8,16).")
    private List<Integer> credits = List.of();

    @Option(names = "--count", paramLabel = "N", description = "Proofs queued for each pair (default: 3).")
    private int count = 3;

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    private final List<Point> points = new ArrayList<>();

    @Override
    protected void run() throws IOException {
        if (Stream.of(workers, credits, List.of(count)).flatMap(List::stream).anyMatch(n -> n < 1 || n > MOST)) {
            throw misuse("--workers, --credits and --count must be from 1 to " + MOST);
        }
        Settings settings = options.load(progress());
        Settings.LogLevel.WARN.apply();
        Devices devices = Devices.choose(settings);
        try (var scratch = new Scratch(settings.cacheDir())) {
            var making = CompletableFuture.supplyAsync(() -> new Samples(circuit.id(), count, scratch));
            Settings provided = BenchParameters.provide(List.of(circuit.id()), options, settings, scratch);
            Samples samples = progress().during("making fixtures", _ -> making.join());
            progress().say("proving " + circuit.id() + " on " + devices);
            sweep(provided, devices, samples);
        }
        if (format.json()) {
            format.print(
                    out(),
                    new Report()
                            .put("circuit", circuit.id().toString())
                            .put(
                                    "devices",
                                    devices.all().stream().map(Object::toString).toList())
                            .put("cores", settings.machine().cores())
                            .put("count", count)
                            .put("points", points.stream().map(Point::report).toList()));
        } else {
            Table.print(
                    out(),
                    Stream.concat(Stream.of(Point.HEADING), points.stream().map(Point::row))
                            .toList());
        }
    }

    /** After a failure the devices are left to the end of the process, since a faulty one may never close. */
    private void sweep(Settings settings, Devices devices, Samples samples) throws IOException {
        List<Retaining> retaining = devices.all().stream()
                .map(device -> new Retaining(device, Circuits.layout(circuit.id())))
                .toList();
        var shared = new Devices(List.copyOf(retaining), devices.reason());
        for (int threads : threadCounts(settings.machine().cores())) {
            for (int slots : credits) {
                points.add(measure(settings, shared, samples, threads, slots));
            }
        }
        retaining.forEach(Retaining::close);
    }

    private List<Integer> threadCounts(int cores) {
        return workers.isEmpty()
                ? Stream.of(1, Math.min(4, cores), cores).distinct().toList()
                : workers;
    }

    private Point measure(Settings settings, Devices devices, Samples samples, int threads, int slots)
            throws IOException {
        CircuitId id = circuit.id();
        Settings tuned = settings.with("synthesis.threads", threads)
                .with("gpu.sealing-slots", slots)
                .with("gpu.window-slots", slots)
                .with("gpu.winning-slots", slots);
        try (var prover = new LocalProver(tuned, devices, List.of(id))) {
            var measurements = new Measurements(prover);
            progress().during("loading parameters", _ -> prover.load(id));
            if (points.isEmpty()) {
                progress().during("warming up", step -> measurements.alone(samples.submission(0), step::reached));
            }
            PeakMemory.reset();
            String title = threads + " workers, " + slots + " credits";
            Sustained run = progress().during(title, step -> measurements.sustained(samples, 0, count, step::reached));
            // Said at once, so that a sweep which is cut short still tells something.
            progress().say(String.format(Locale.ROOT, "%s: %.3f s a proof", title, run.secondsPerProof()));
            long slotBytes = Measurements.sum(prover.devices(), GpuStatus::slotBytes);
            return new Point(threads, slots, run, slotBytes, PeakMemory.bytes());
        }
    }

    private record Point(int workers, int credits, Sustained run, long slotBytes, long peakHostBytes) {
        static final List<String> HEADING = List.of(
                "workers",
                "credits",
                "s/proof",
                "proofs/h",
                "GPU busy",
                "slots",
                "peak host",
                "GPU s/partition: least, median, most");

        Report report() {
            List<Double> gpu = run.gpuSeconds();
            return new Report()
                    .put("workers", workers)
                    .put("credits", credits)
                    .put("seconds_per_proof", run.secondsPerProof())
                    .put("gpu_busy_share", run.busyShare())
                    .put("slot_bytes", slotBytes)
                    .put("peak_host_bytes", peakHostBytes)
                    .put(
                            "gpu_seconds_per_partition",
                            new Report()
                                    .put("least", gpu.getFirst())
                                    .put("median", gpu.get(gpu.size() / 2))
                                    .put("most", gpu.getLast()));
        }

        List<String> row() {
            List<Double> gpu = run.gpuSeconds();
            return List.of(
                    Integer.toString(workers),
                    Integer.toString(credits),
                    String.format(Locale.ROOT, "%.3f", run.secondsPerProof()),
                    Long.toString(Math.round(3600 / run.secondsPerProof())),
                    Math.round(100 * run.busyShare()) + "%",
                    Sizes.format(slotBytes),
                    Sizes.format(peakHostBytes),
                    String.format(
                            Locale.ROOT, "%.3f, %.3f, %.3f", gpu.getFirst(), gpu.get(gpu.size() / 2), gpu.getLast()));
        }
    }
}
