package sluice.app.proof;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.OutputFile;
import sluice.app.cli.RequestOptions;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.app.params.TestParameters;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Submission;
import sluice.params.ParameterFolder;
import sluice.params.ParameterStore;

@Command(name = "demo", description = "Makes test parameters and a 2 KiB sector, proves it and verifies the proof.")
public final class DemoCommand extends BaseCommand {
    @Option(names = "--circuit", paramLabel = "ID", description = "Another circuit than porep-2k, such as wpost-2k.")
    private Optional<CircuitId> chosen = Optional.empty();

    @Option(names = "--serve", description = "Keep proofs of every kind flowing, and serve the dashboard.")
    private boolean serve;

    @Option(names = "--http", paramLabel = "HOST:PORT", description = "With --serve (default: 127.0.0.1:9821).")
    void http(String address) {
        options.override("--http", "http.listen", address);
    }

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        Path home = Files.createDirectories(settings.cacheDir().resolve("demo"));
        if (!options.namesParams()) {
            settings = settings.with("params.dir", home.resolve("params").toString());
        }
        if (serve) {
            LiveDemo.serve(settings.with("data-dir", home.toString()), chosen, progress(), out());
            return;
        }
        CircuitId circuit = chosen.orElse(CircuitId.parse("porep-2k"));
        var folder = new ParameterFolder(settings.params().dir());

        out().println("1. Test parameters for " + circuit + ", made once and kept in " + folder.path());
        TestParameters.generate(circuit, TestParameters.DEFAULT_SEED, settings, progress());

        Path input = home.resolve(circuit + ".json");
        out().println("2. A " + circuit.size().title() + " sector, and its vanilla proofs in " + input);
        ProofRequest request = Fixtures.write(circuit, 1, input);

        Devices devices = Devices.choose(settings);
        out().println("3. Proving " + circuit.kind().title() + " on " + devices);
        JobResult result = LocalProver.proveOnce(settings, devices, Submission.of("", request), progress());
        Path proof = home.resolve(circuit + ".proof");
        OutputFile.at(proof).write(result.proof());

        VerifyCommand.verify(CheckedRequest.check(request).statement(), proof, new ParameterStore(folder.path(), true));
        out().printf(
                        Locale.ROOT,
                        "4. Verified: a proof of %d bytes, made in %.1f s%n%nTo check it again:%n  sluice verify %s%n",
                        result.proof().length,
                        result.timings().totalMs() / 1e3,
                        RequestOptions.commandLine(
                                request, input, "--params", folder.path().toString(), "--proof", proof.toString()));
    }
}
