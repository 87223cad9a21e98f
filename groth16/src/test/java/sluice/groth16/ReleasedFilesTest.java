package sluice.groth16;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.groth16.params.GeneratedMarker;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.params.PreparedGenerator;
import sluice.groth16.params.Shifts;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.ShapeFile;
import sluice.groth16.shape.ShapeHash;

/** What release fa192a7 stored for the tiny circuit. */
class ReleasedFilesTest {
    @TempDir
    Path folder;

    private Path params;
    private Shape shape;

    @BeforeEach
    void copySamples() throws IOException {
        shape = TinyCircuit.read().shape();
        params = Files.copy(TinyCircuit.FOLDER.resolve("tiny.params"), folder.resolve("tiny.params"));
        for (String name : List.of("tiny.shape", "tiny.insecure", "tiny.prepared")) {
            try (InputStream sample = getClass().getResourceAsStream("/fa192a7/" + name)) {
                Files.copy(sample, folder.resolve(name));
            }
        }
    }

    @Test
    void theShapeFileIsRead() {
        Shape read = ShapeFile.read(folder.resolve("tiny.shape"), "tiny-v1").orElseThrow();
        assertThat(ShapeHash.of(read)).isEqualTo(ShapeHash.of(shape));
        assertThat(read.witnessLayout()).isEqualTo(shape.witnessLayout());
    }

    @Test
    void theMarkerGivesItsSeed() {
        assertThat(GeneratedMarker.seedOf(params)).hasValue(TinyCircuit.SEED);
    }

    @Test
    void thePreparedFileHasThePointsOfANewOne() {
        try (ParameterFile file = ParameterFile.open(params);
                var backend = new CpuBackend();
                var multiplier = backend.generatorMultiplier()) {
            byte[] rows = points(file, Section.H, shape.constraints() + shape.inputs());
            byte[] variables = points(file, Section.L, shape.inputs() + shape.aux());
            try (PreparedFile released = PreparedFile.open(file, shape)) {
                assertThat(released.shifts().overDomain(Shifts.Side.A))
                        .containsOnly(0, 1)
                        .isEqualTo(Shifts.ofBits(shape).overDomain(Shifts.Side.A));
                assertThat(released.shifts().sides()).containsExactly(Shifts.Side.A);
            }
            PreparedGenerator.generate(shape, Shifts.ofBits(shape), TinyCircuit.SEED, file, multiplier, _ -> {});
            assertThat(rows).isEqualTo(points(file, Section.H, shape.constraints() + shape.inputs()));
            assertThat(variables).isEqualTo(points(file, Section.L, shape.inputs() + shape.aux()));
        }
    }

    private byte[] points(ParameterFile file, Section section, int count) {
        byte[] points = new byte[count * section.pointBytes()];
        try (PreparedFile prepared = PreparedFile.open(file, shape)) {
            prepared.read(section, 0, MemorySegment.ofArray(points));
        }
        return points;
    }
}
