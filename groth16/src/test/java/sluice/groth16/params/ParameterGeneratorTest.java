package sluice.groth16.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.groth16.SampleProofs;
import sluice.groth16.SluiceException;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.field.Fr;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

class ParameterGeneratorTest {
    private static final Shape SHAPE = SampleCircuits.generate(Spec.SMALL, 1).shape();

    @TempDir
    private Path folder;

    @Test
    void marksItsFilesAndReplacesThemForAnotherSeed() {
        Path params = SampleProofs.generate(SHAPE, 1, folder);
        assertThat(GeneratedMarker.seedOf(params)).hasValue(1);

        SampleProofs.generate(SHAPE, -7, folder);

        assertThat(GeneratedMarker.seedOf(params)).hasValue(-7);
        assertThat(GeneratedMarker.seedOf(folder.resolve("test.vk"))).hasValue(-7);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("test.params", "test.vk", "test.insecure");
        assertThat(params).hasSize(ParameterGenerator.fileBytes(SHAPE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"test.params", "other.params", "other.vk", "other.srs"})
    void refusesAFolderWithUnmarkedParameters(String name) throws IOException {
        Path official = Files.writeString(folder.resolve(name), "precious");

        assertThatThrownBy(() -> SampleProofs.generate(SHAPE, 1, folder))
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll(folder.toString(), name);
        assertThat(folder.toFile().list()).containsExactly(name);
        assertThat(official).hasContent("precious");
    }

    @Test
    void aMarkerDoesNotCoverAFileThatReplacedItsOwn() throws IOException {
        Path params = SampleProofs.generate(SHAPE, 1, folder);
        Files.writeString(params, "downloaded later");

        assertThat(GeneratedMarker.seedOf(params)).isEmpty();
        assertThatThrownBy(() -> SampleProofs.generate(SHAPE, 1, folder)).isInstanceOf(SluiceException.class);
        assertThat(params).hasContent("downloaded later");
    }

    @Test
    void progressRisesToOne() {
        List<Double> reports = new ArrayList<>();

        generate(1, reports::add);

        assertThat(reports).hasSizeGreaterThan(5).isSorted().endsWith(1.0);
    }

    @Test
    void givingUpKeepsTheOldFilesAndFreesTheMemory() throws IOException {
        Path params = SampleProofs.generate(SHAPE, 1, folder);
        byte[] before = Files.readAllBytes(params);
        long memory = NativeMemory.bytesInUse();

        assertThatThrownBy(() -> generate(2, done -> {
                    if (done > 0.5) {
                        throw new CancellationException();
                    }
                }))
                .isInstanceOf(CancellationException.class);

        assertThat(params).hasBinaryContent(before);
        assertThat(folder.toFile().list()).hasSize(3);
        assertThat(NativeMemory.bytesInUse()).isEqualTo(memory);
    }

    @Test
    void refusesAVariableThatNoRowUses() {
        Matrix none = new Matrix(new int[] {0}, new int[0], new int[0]);
        Template unused = new Template(0, 0, 1, new BitSet(), none, none, none);
        Shape shape = new Shape(List.of(Fr.ONE), List.of(new Shape.Copy(unused, new int[0])));

        assertThatThrownBy(() -> SampleProofs.generate(shape, 1, folder))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("aux variable 0");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void namesAFileThatCannotBeWritten() throws IOException {
        Path notAFolder = Files.createFile(folder.resolve("file"));

        assertThatThrownBy(() -> SampleProofs.generate(SHAPE, 1, notAFolder))
                .isInstanceOf(SluiceException.class)
                .hasMessageStartingWith("cannot write the parameter file " + notAFolder);
    }

    private void generate(long seed, DoubleConsumer progress) {
        try (CpuMultiplier multiplier = new CpuMultiplier(1)) {
            ParameterGenerator.generate(SHAPE, seed, folder.resolve("test.params"), multiplier, progress);
        }
    }
}
