package sluice.groth16.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.groth16.SluiceException;
import sluice.groth16.TinyCircuit;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Spec;

class ParameterFileTest {
    private static final Path PARAMS = TinyCircuit.FOLDER.resolve("tiny.params");
    private static final Path KEY = TinyCircuit.FOLDER.resolve("tiny.vk");

    @TempDir
    private Path folder;

    @Test
    void readsTheKeyAndAnyPoints() throws IOException {
        byte[] all = Files.readAllBytes(PARAMS);
        byte[] lastTwo = new byte[2 * 192];
        try (ParameterFile file = ParameterFile.open(PARAMS)) {
            file.requireFits(TinyCircuit.read().shape());
            file.read(Section.B_G2, file.count(Section.B_G2) - 2, MemorySegment.ofArray(lastTwo));

            assertThat(all).startsWith(file.verifyingKey().bytes()).endsWith(lastTwo);
            assertThat(KEY).hasBinaryContent(file.verifyingKey().bytes());
            assertThatThrownBy(() -> file.read(Section.H, file.count(Section.H) - 1, MemorySegment.ofArray(lastTwo)))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void namesAFileThatIsMissingOrOfAnotherKind() throws IOException {
        Path missing = folder.resolve("missing");
        Path page = Files.writeString(folder.resolve("page"), "<html>Not found</html>\n".repeat(100));

        assertRefused(() -> ParameterFile.open(missing), missing, "missing");
        assertRefused(() -> VerifyingKey.read(missing), missing, "missing");
        assertRefused(() -> ParameterFile.open(folder), folder, "cannot read");
        assertRefused(() -> ParameterFile.open(page), page, "not a parameter file");
        assertRefused(() -> VerifyingKey.read(page), page, "not a verifying key");
        assertRefused(() -> VerifyingKey.read(PARAMS), PARAMS, "not a verifying key");
    }

    @Test
    void namesAFileOfTheWrongLength() throws IOException {
        byte[] all = Files.readAllBytes(PARAMS);
        Path file = folder.resolve("cut");
        for (int length = all.length - 1; length >= 0; length -= 47) {
            Files.write(file, Arrays.copyOf(all, length));
            assertRefused(() -> ParameterFile.open(file), file, "truncated");
            if (length < Files.size(KEY)) {
                assertRefused(() -> VerifyingKey.read(file), file, "truncated");
            }
        }
        Files.write(file, Arrays.copyOf(all, all.length + 1));
        assertRefused(() -> ParameterFile.open(file), file, "too long");
    }

    @Test
    void namesAFileForAnotherCircuit() {
        try (ParameterFile file = ParameterFile.open(PARAMS)) {
            assertRefused(() -> requireFits(file, Spec.SMALL), PARAMS, "it has 3 inputs, and this one needs 6");
            assertRefused(() -> requireFits(file, new Spec(3, 20, 0, 0, 0, true)), PARAMS, "15 points in section h");
            assertRefused(() -> requireFits(file, new Spec(3, 9, 0, 0, 0, true)), PARAMS, "8 points in section l");
        }
    }

    @Test
    void namesAKeyWithAnyPointDamaged() throws IOException {
        byte[] good = Files.readAllBytes(KEY);
        Path file = folder.resolve("damaged.vk");
        for (int index = 0; index < good.length; index += 48) {
            byte[] damaged = good.clone();
            damaged[index] ^= 1;
            Files.write(file, damaged);

            assertRefused(
                    () -> VerifyingKey.read(file), file, index == VerifyingKey.INPUT_COUNT ? "length" : "damaged:");
        }
    }

    private static void requireFits(ParameterFile file, Spec spec) {
        file.requireFits(SampleCircuits.generate(spec, 1).shape());
    }

    private static void assertRefused(ThrowingCallable action, Path file, String cause) {
        assertThatThrownBy(action)
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll(file.toString(), cause)
                .hasMessageNotContaining("\n");
    }
}
