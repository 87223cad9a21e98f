package sluice.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.Verifier;
import sluice.groth16.sample.SampleCircuits.Sample;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.ShapeFile;
import sluice.groth16.shape.Witness;

/** Prepared files of version 2, as release 0.2.0 wrote them for two small circuits. */
class ReleasedPreparedFilesTest {
    @TempDir
    Path folder;

    /** The first has shifts on both sides, and the second does without some variables. */
    @ParameterizedTest
    @ValueSource(strings = {"shifted", "eliminated"})
    void aCardProvesWithThem(String name) throws IOException {
        for (String file : List.of(name + ".shape", name + ".params", name + ".prepared")) {
            try (InputStream sample = getClass().getResourceAsStream("/0.2.0/" + file)) {
                Files.copy(sample, folder.resolve(file));
            }
        }
        Shape shape = ShapeFile.read(folder.resolve(name + ".shape"), name).orElseThrow();
        Witness witness = new Sample(shape).witness(2);
        List<Fr> inputs =
                IntStream.range(1, shape.inputs()).mapToObj(witness::input).toList();

        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY);
                ParameterFile file = ParameterFile.open(folder.resolve(name + ".params"));
                LoadedCircuit circuit = cuda.load(shape, file, Long.MAX_VALUE, Checkpoint.NONE)) {
            GroupSums sums = circuit.prove(List.of(witness), Checkpoint.NONE).getFirst();

            assertThat(circuit.isPrepared()).isTrue();
            assertThat(new Verifier(file.verifyingKey()).finish(sums, inputs)).isPresent();
        }
    }
}
