package sluice.groth16.shape;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Spec;

class ShapeFileTest {
    private static final Shape SMALL = SampleCircuits.generate(Spec.SMALL, 1).shape();

    private Path file;

    @BeforeEach
    void name(@TempDir Path folder) {
        file = folder.resolve("new folder").resolve("sample.shape");
    }

    @Test
    void aShapeLargerThanTheBufferReadsBackTheSame() throws IOException {
        Shape shape = SampleCircuits.generate(Spec.filling(15), 1).shape();
        ShapeFile.write(file, "key", shape);

        Shape read = ShapeFile.read(file, "key").orElseThrow();

        assertThat(ShapeHash.of(read)).isEqualTo(ShapeHash.of(shape));
        assertThat(read.templates())
                .map(Template::scalarAux)
                .isEqualTo(shape.templates().stream().map(Template::scalarAux).toList());
        assertThat(file.getParent().toFile().list()).containsExactly("sample.shape");
    }

    @Test
    void aDamagedOrCutFileCountsAsAbsent() throws IOException {
        ShapeFile.write(file, "key", SMALL);
        byte[] good = Files.readAllBytes(file);
        for (int index = 0; index < good.length; index += 1 + index / 8) {
            byte[] damaged = good.clone();
            damaged[index] ^= 0x40;

            assertThat(ShapeFile.read(Files.write(file, damaged), "key")).isEmpty();
            assertThat(ShapeFile.read(Files.write(file, Arrays.copyOf(good, index)), "key"))
                    .isEmpty();
        }
    }

    @Test
    void anotherVersionCountsAsAbsent() throws IOException {
        ShapeFile.write(file, "key", SMALL);

        assertThat(ShapeFile.read(withVersion(2), "key")).isEmpty();
        assertThat(ShapeFile.read(withVersion(1), "key")).isPresent();
    }

    @Test
    void aShapeIsRecordedOnlyWhenItsKeyIsNotStored() {
        Shape other = SampleCircuits.generate(Spec.SMALL, 2).shape();

        assertThat(ShapeFile.cached(file, "old", () -> SMALL)).isSameAs(SMALL);
        assertThat(ShapeFile.cached(file, "new", () -> other)).isSameAs(other);
        assertThat(ShapeHash.of(ShapeFile.cached(file, "new", () -> SMALL))).isEqualTo(ShapeHash.of(other));
    }

    @Test
    void aFolderThatCannotBeWrittenOnlyLosesTheCache() throws IOException {
        Files.createFile(file.getParent());

        assertThat(ShapeFile.cached(file, "key", () -> SMALL)).isSameAs(SMALL);
    }

    private Path withVersion(int version) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        int end = bytes.limit() - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.putInt(20, version).array(), 0, end);
        return Files.write(file, bytes.putInt(end, (int) checksum.getValue()).array());
    }
}
