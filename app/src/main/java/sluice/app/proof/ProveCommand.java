package sluice.app.proof;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.OutputFile;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.RequestOptions;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.filecoin.CircuitId;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Submission;
import sluice.params.ParameterStore;

@Command(name = "prove", description = "Proves one request on this machine, and writes the verified proof.")
public final class ProveCommand extends BaseCommand {
    @Mixin
    private final RequestOptions flags = new RequestOptions();

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "Gets 192 bytes for each partition.")
    private Path out = Path.of("");

    @Option(
            names = "--unblinded",
            description = "Give the same bytes on every run, to compare provers. Such a proof is not zero-knowledge.")
    private boolean unblinded;

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        OutputFile output = OutputFile.at(out);
        ProofRequest request = flags.request();
        // The Gateway would find these faults too, but only after a device had been opened for nothing.
        CircuitId circuit = CheckedRequest.check(request).circuit();
        ParameterStore store = settings.params().newStore();
        store.requireWhole(circuit);

        Devices devices = Devices.choose(settings);
        progress().say("proving " + circuit + " on " + devices);
        Submission submission = Submission.of("", request);
        JobResult result =
                LocalProver.proveOnce(settings, devices, unblinded ? submission.unblinded() : submission, progress());
        output.write(result.proof());
        format.print(
                out(),
                new Report()
                        .put("file", out.toString())
                        .put("proof_bytes", result.proof().length)
                        .put("circuit", circuit.toString())
                        .put("official_key", store.hasOfficialKey(circuit))
                        .put("seconds", result.timings().totalMs() / 1e3));
    }
}
