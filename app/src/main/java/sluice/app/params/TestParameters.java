package sluice.app.params;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.DoubleConsumer;
import sluice.app.cli.Progress;
import sluice.app.config.Settings;
import sluice.app.node.Devices;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.ShapeCache;
import sluice.groth16.params.GeneratedMarker;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterGenerator;
import sluice.groth16.params.PreparedGenerator;
import sluice.groth16.prover.Backend;
import sluice.groth16.shape.Shape;
import sluice.params.ParameterFolder;

/** Makes parameters from a seed. Whoever knows the seed can forge proofs, so they never go among other files. */
public final class TestParameters {
    public static final long DEFAULT_SEED = 1;

    @FunctionalInterface
    private interface Maker {
        void make(Shape shape, GeneratorMultiplier multiplier, DoubleConsumer progress);
    }

    private TestParameters() {}

    /** Does nothing if the folder already has this circuit's files from this seed. */
    public static void generate(CircuitId circuit, long seed, Settings settings, Progress progress) throws IOException {
        var folder = new ParameterFolder(settings.params().dir());
        Path file = folder.params(circuit);
        if (Files.exists(file)
                && Files.exists(folder.key(circuit))
                && GeneratedMarker.seedOf(file).equals(OptionalLong.of(seed))) {
            return;
        }
        GeneratedMarker.requireOnlyGenerated(folder.path());
        make(
                circuit,
                settings,
                progress,
                "insecure test parameters",
                (shape, multiplier, step) -> ParameterGenerator.generate(shape, seed, file, multiplier, step));
    }

    /** Writes what {@code params prepare} would, for parameters that have been generated from this seed. */
    static void prepare(CircuitId circuit, long seed, Settings settings, Progress progress) throws IOException {
        try (ParameterFile file =
                ParameterFile.open(new ParameterFolder(settings.params().dir()).params(circuit))) {
            make(
                    circuit,
                    settings,
                    progress,
                    "the prepared file",
                    (shape, multiplier, step) -> PreparedGenerator.generate(
                            shape, CircuitShifts.of(circuit, shape), seed, file, multiplier, step));
        }
    }

    private static void make(CircuitId circuit, Settings settings, Progress progress, String what, Maker maker)
            throws IOException {
        Devices devices = Devices.choose(settings);
        progress.say("making " + what + " for " + circuit + " on " + devices.first() + ", " + devices.reason());
        Shape shape = progress.during("recording " + circuit, _ -> new ShapeCache(settings.shapeDir()).get(circuit));
        try (Backend backend = devices.first().open();
                GeneratorMultiplier multiplier = backend.generatorMultiplier()) {
            progress.during("making parameters", step -> {
                maker.make(shape, multiplier, step::reached);
                return circuit;
            });
        }
    }
}
