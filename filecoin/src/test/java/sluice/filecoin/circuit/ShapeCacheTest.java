package sluice.filecoin.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.CircuitId;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.ShapeHash;

class ShapeCacheTest {
    private static final CircuitId CIRCUIT = CircuitId.parse("wpost-2k");
    private static final String HASH = ShapeHash.of(Circuits.shape(CIRCUIT));

    @TempDir
    Path folder;

    @Test
    void keepsAShapeInMemory() {
        ShapeCache cache = new ShapeCache(folder.resolve("not/yet/there"));
        Shape first = cache.get(CIRCUIT);
        assertThat(cache.get(CIRCUIT)).isSameAs(first);
    }

    @Test
    void aLaterCacheReadsTheFileAndLeavesItAlone() throws IOException {
        Path file = storedFile();
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        assertThat(ShapeHash.of(new ShapeCache(folder).get(CIRCUIT))).isEqualTo(HASH);
        assertThat(Files.getLastModifiedTime(file).toMillis()).isZero();
    }

    @Test
    void aDamagedFileIsReplaced() throws IOException {
        Path file = storedFile();
        byte[] good = Files.readAllBytes(file);
        byte[] damaged = good.clone();
        damaged[damaged.length / 2] ^= 1;
        Files.write(file, damaged);
        assertThat(ShapeHash.of(new ShapeCache(folder).get(CIRCUIT))).isEqualTo(HASH);
        assertThat(file).hasBinaryContent(good);
    }

    @Test
    void aFolderThatCannotBeMadeCostsOnlyTheRecording() throws IOException {
        Path blocked = Files.createFile(folder.resolve("file")).resolve("shapes");
        assertThat(ShapeHash.of(new ShapeCache(blocked).get(CIRCUIT))).isEqualTo(HASH);
    }

    private Path storedFile() throws IOException {
        new ShapeCache(folder).get(CIRCUIT);
        try (Stream<Path> files = Files.list(folder)) {
            return files.findFirst().orElseThrow();
        }
    }
}
