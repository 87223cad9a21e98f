package sluice.filecoin.vanilla;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.filecoin.Vectors;
import sluice.groth16.SluiceException;

class VanillaFileTest {
    private final List<byte[]> clean = VanillaFile.read(Vectors.payloadFile("wpost-2k-v1"));

    @TempDir
    Path folder;

    @Test
    void savedFormsReadAsTheCleanOne() throws IOException {
        String pretty = Vectors.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(clean);
        assertThat(read(("\ufeff" + pretty + "\r\n").getBytes(UTF_8))).containsExactlyElementsOf(clean);
        assertThat(read(pretty.getBytes(UTF_16))).containsExactlyElementsOf(clean);
        assertThat(read(pretty.replace("/", "\\/").getBytes(UTF_8))).containsExactlyElementsOf(clean);
    }

    @Test
    void aRawEntryIsTakenEvenIfItStartsWithABracket() throws IOException {
        byte[] entry = clean.getFirst();
        entry[0] = '[';
        assertThat(read(entry)).containsExactly(entry);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''          | is empty
            ["AAAA      | is truncated
            ["AAAA",    | is truncated
            ["AA*A"]    | holds bad base64
            [1]         | at /0: expected a base64 string
            {"a":1}     | is neither a JSON list of base64 strings nor one whole vanilla proof (it has 7 bytes)
            AAAA        | is neither a JSON list
            """)
    void namesBadInput(String content, String message) {
        assertThatThrownBy(() -> read(content.getBytes(UTF_8)))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(message);
    }

    private List<byte[]> read(byte[] content) throws IOException {
        return VanillaFile.read(Files.write(folder.resolve("vanilla.json"), content));
    }
}
