package sluice.groth16;

import java.nio.file.Path;
import java.util.List;
import sluice.groth16.params.CpuMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterGenerator;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;

/** The steps that most tests start with. */
public final class SampleProofs {
    /** Shared, so that its tables are built once. */
    private static final CpuMultiplier MULTIPLIER = new CpuMultiplier(2);

    private SampleProofs() {}

    /** Returns the {@code .params} file. */
    public static Path generate(Shape shape, long seed, Path folder) {
        Path file = folder.resolve("test.params");
        ParameterGenerator.generate(shape, seed, file, MULTIPLIER, _ -> {});
        return file;
    }

    public static VerifyingKey keyOf(Path params) {
        try (ParameterFile file = ParameterFile.open(params)) {
            return file.verifyingKey();
        }
    }

    public static LoadedCircuit load(Backend backend, Shape shape, Path params) {
        try (ParameterFile file = ParameterFile.open(params)) {
            return backend.load(shape, file, 0, Checkpoint.NONE);
        }
    }

    public static GroupSums prove(LoadedCircuit circuit, Witness witness) {
        return circuit.prove(List.of(witness), Checkpoint.NONE).getFirst();
    }
}
