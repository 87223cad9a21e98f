package sluice.app.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.actors.model.Resident;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.CircuitOption;
import sluice.app.cli.EmptyOption;
import sluice.app.cli.OutputFile;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Samples;
import sluice.app.cli.Scratch;
import sluice.app.cli.Stopwatch;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.circuit.Circuits;
import sluice.filecoin.request.CheckedRequest;
import sluice.gpu.cuda.CudaBackend;
import sluice.params.ParameterFolder;

@Command(
        name = "full",
        description = {
            "Times whole proofs through the actors, from request bytes to verified proof: a first one, one alone, and"
                    + " then many queued at once.",
            BenchParameters.HELP
        })
final class FullCommand extends BaseCommand {
    private static final int MOST_PROOFS = 10_000;
    private static final int WINNING_SAMPLES = 5;

    @Mixin
    private final CircuitOption circuit = new CircuitOption();

    @Option(names = "--count", paramLabel = "N", description = "Proofs in the sustained run; 0 skips it (default: 3).")
    private int count = 3;

    @Mixin
    private final EmptyOption empty = new EmptyOption();

    @Option(names = "--no-warm-up", description = "Skip the first proof, so that the one alone runs cold.")
    private boolean noWarmUp;

    @Option(
            names = "--with-winning",
            description = "Also time WinningPoSt: idle, and each second of the sustained run.")
    private boolean withWinning;

    @Option(names = "--keep", paramLabel = "DIR", description = "Gets a proof, its statement and the verifying key.")
    private @Nullable Path keep;

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    private final Report report = new Report();

    @Override
    protected void run() throws IOException {
        if (count < 0 || count > MOST_PROOFS) {
            throw misuse("--count must be from 0 to " + MOST_PROOFS);
        }
        empty.check(circuit.id(), this::misuse);
        if (keep != null) {
            Files.createDirectories(keep);
        }
        Settings settings = options.load(progress());
        Settings.LogLevel.WARN.apply();
        Devices devices = Devices.choose(settings);
        try (var scratch = new Scratch(settings.cacheDir())) {
            measure(settings, devices, scratch);
        }
        format.print(out(), report);
    }

    private void measure(Settings given, Devices devices, Scratch scratch) throws IOException {
        CircuitId id = circuit.id();
        var winning = new CircuitId(ProofKind.WINNING_POST, id.size());
        List<CircuitId> circuits =
                withWinning ? Stream.of(id, winning).distinct().toList() : List.of(id);
        var making = CompletableFuture.supplyAsync(
                () -> new Samples(id, count + (noWarmUp ? 1 : 2), empty.given(), scratch));
        Settings settings = BenchParameters.provide(circuits, options, given, scratch);
        Samples samples = progress().during("making fixtures", _ -> making.join());
        Samples elections = new Samples(winning, withWinning ? WINNING_SAMPLES : 0, scratch);
        PeakMemory.reset();

        progress().say("proving " + id + " on " + devices);
        report.put("circuit", id.toString())
                .put("devices", devices.all().stream().map(Object::toString).toList())
                .put("cores", settings.machine().cores())
                .put(
                        "has_prepared_file",
                        Files.exists(new ParameterFolder(settings.params().dir()).prepared(id)))
                .put("partitions", id.partitions())
                .put("witness_bytes", Circuits.layout(id).bytes());
        var loading = Stopwatch.start();
        try (var prover = new LocalProver(settings, devices, circuits)) {
            progress()
                    .during(
                            "loading parameters",
                            _ -> circuits.stream().map(prover::load).toList());
            note("load_seconds", loading.seconds());
            var measurements = new Measurements(prover);
            timeSingles(
                    measurements, samples, new ParameterFolder(settings.params().dir()));
            timeQueue(measurements, samples, elections);
            reportMemory(prover.devices());
        }
    }

    private void timeSingles(Measurements measurements, Samples samples, ParameterFolder folder) throws IOException {
        if (!noWarmUp) {
            var first = samples.submission(count + 1);
            note(
                    "first_seconds",
                    progress()
                            .during("first proof", step -> measurements.alone(first, step::reached))
                            .seconds());
        }
        var submission = samples.submission(0);
        long busBefore = CudaBackend.busBytes();
        var alone = progress().during("one proof alone", step -> measurements.alone(submission, step::reached));
        note("alone_seconds", alone.seconds());
        report.put("bus_bytes_per_proof", CudaBackend.busBytes() - busBefore);
        if (keep != null) {
            Path key = folder.key(circuit.id());
            String statement =
                    CheckedRequest.check(submission.request()).statement().toJson();
            OutputFile.at(keep.resolve(circuit.id() + ".proof")).write(alone.proof());
            OutputFile.at(keep.resolve(circuit.id() + ".statement.json")).write(statement.getBytes(UTF_8));
            OutputFile.at(keep.resolve(key.getFileName())).copyFrom(key);
        }
    }

    private void timeQueue(Measurements measurements, Samples samples, Samples elections) throws IOException {
        if (withWinning) {
            var left = new AtomicInteger(WINNING_SAMPLES);
            report.put("winning_idle", measurements.latencies(elections, () -> left.decrementAndGet() > 0));
        }
        if (count == 0) {
            return;
        }
        report.put("sustained", progress().during(count + " proofs queued", step -> {
            var queue = CompletableFuture.supplyAsync(
                    () -> measurements.sustained(samples, 1, count, step::reached),
                    task -> Thread.ofPlatform().daemon().start(task));
            if (withWinning && outlastsASecond(queue)) {
                report.put("winning_under_load", measurements.latencies(elections, () -> outlastsASecond(queue)));
            }
            return queue.join().report();
        }));
    }

    private static boolean outlastsASecond(CompletableFuture<?> work) {
        return work.handle((_, _) -> false)
                .completeOnTimeout(true, 1, TimeUnit.SECONDS)
                .join();
    }

    /** Says it at once too, so that a run which is cut short still tells something. */
    private void note(String name, double seconds) {
        report.put(name, seconds);
        progress().say(String.format(Locale.ROOT, "%s: %.3f", name.replace('_', ' '), seconds));
    }

    private void reportMemory(List<GpuStatus> devices) throws IOException {
        report.put("peak_host_bytes", PeakMemory.bytes())
                .put(
                        "peak_device_bytes",
                        Measurements.sum(devices, gpu -> gpu.deviceMemory().peak()))
                .put("slot_bytes", Measurements.sum(devices, GpuStatus::slotBytes))
                .put(
                        "parameters_on_host_bytes",
                        Measurements.sum(devices, gpu -> Measurements.sum(gpu.resident(), Resident::hostBytes)));
    }
}
