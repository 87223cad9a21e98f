package sluice.app.params;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.CircuitOption;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.params.ParameterFolder;

@Command(
        name = "generate",
        description = "Makes insecure test parameters in the official format, on the GPU if there is one.")
final class GenerateCommand extends BaseCommand {
    @Mixin
    private final CircuitOption circuit = new CircuitOption();

    @Option(names = "--seed", paramLabel = "N", description = "Determines the files (default: 1).")
    private long seed = TestParameters.DEFAULT_SEED;

    @Option(names = "--prepared", description = "Also write the file of 'params prepare', sooner, from the seed.")
    private boolean prepared;

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Override
    protected void run() throws IOException {
        if (!options.namesParams()) {
            throw misuse("name a folder for the test parameters with --dir");
        }
        Settings settings = options.load(progress());
        TestParameters.generate(circuit.id(), seed, settings, progress());
        if (prepared) {
            TestParameters.prepare(circuit.id(), seed, settings, progress());
        }
        out().println(new ParameterFolder(settings.params().dir()).params(circuit.id()));
    }
}
