package sluice.app.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.List;
import sluice.app.cli.Scratch;
import sluice.app.config.Settings;
import sluice.app.config.SettingsOptions;
import sluice.app.node.ChildJvm;
import sluice.filecoin.CircuitId;
import sluice.groth16.SluiceException;
import sluice.params.ParameterFolder;

/** The parameters that a benchmark proves with: those in the folder that was named, or else test parameters. */
final class BenchParameters {
    static final String HELP = "Test parameters are made unless --params names a folder that has them.";

    private BenchParameters() {}

    /** Returns the settings with a parameter folder that has these circuits. */
    static Settings provide(List<CircuitId> circuits, SettingsOptions options, Settings settings, Scratch scratch)
            throws IOException {
        Settings placed = options.namesParams()
                ? settings
                : settings.with("params.dir", scratch.resolve("params").toString());
        var folder = new ParameterFolder(placed.params().dir());
        for (CircuitId id : circuits) {
            if (!Files.exists(folder.params(id))) {
                generate(id, placed, scratch);
            }
            placed.params().newStore().requireWhole(id);
        }
        return placed;
    }

    /** A child process makes them, so that its memory is not counted as the prover's. */
    private static void generate(CircuitId id, Settings settings, Scratch scratch) throws IOException {
        String config = Files.writeString(scratch.resolve("settings.conf"), settings.render())
                .toString();
        String dir = settings.params().dir().toString();
        Process child = ChildJvm.sluice(
                        List.of("params", "generate", "--circuit", id.toString(), "--dir", dir, "--config", config))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
        if (child.onExit().join().exitValue() != 0) {
            throw new SluiceException("the parameters of " + id + " could not be made");
        }
    }
}
