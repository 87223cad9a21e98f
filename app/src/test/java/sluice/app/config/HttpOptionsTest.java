package sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.app.cli.Progress;

class HttpOptionsTest {
    @TempDir
    Path folder;

    private static HttpOptions with(String key, String value) throws IOException {
        var options = new SettingsOptions();
        options.override("the test", key, value);
        return options.load(new Progress(new PrintWriter(Writer.nullWriter()))).http();
    }

    @ParameterizedTest
    @CsvSource({"0.0.0.0:80, 0.0.0.0:80", "box, box:9821", "' HTTP://Box:81/ ', box:81", "[::1], [::1]:9821"})
    void anAddressIsReadAsPeopleWriteIt(String text, String address) throws IOException {
        assertThat(with("http.listen", text).address(false).orElseThrow()).hasToString(address);
    }

    @ParameterizedTest
    @ValueSource(strings = {"9821", ":9821", "box:99999", "a b"})
    void aBadAddressIsRefused(String text) {
        assertThatThrownBy(() -> with("http.listen", text)).hasMessageContainingAll("http.listen", text);
    }

    @Test
    void onlyAGatewayListensUnaskedAndOnlyANamedPortIsRequired() throws IOException {
        HttpOptions auto = with("http.listen", "auto");

        assertThat(auto.address(true).orElseThrow()).hasToString("127.0.0.1:9821");
        assertThat(auto.address(false)).isEmpty();
        assertThat(auto.required()).isFalse();
        assertThat(with("http.listen", "off").address(true)).isEmpty();
        assertThat(with("http.listen", "box").required()).isTrue();
    }

    @Test
    void aTokenIsMadeOnceAndOnlyItsOwnerCanReadIt() throws IOException {
        HttpOptions options = with("data-dir", folder.resolve("new").toString());

        assertThat(options.token()).hasSize(48).isEqualTo(options.token());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(options.tokenFile())))
                .isEqualTo("rw-------");
    }

    @Test
    void aTokenThatOnlyReadsIsMadeBesideSluicesOwnOrNamed() throws IOException {
        HttpOptions own = with("data-dir", folder.toString());
        assertThat(own.readToken())
                .contains(Files.readString(folder.resolve("http-read-token")).strip());
        assertThat(own.readToken().orElseThrow()).isNotEqualTo(own.token());

        Path file = Files.writeString(folder.resolve("given"), "secret\n");
        assertThat(with("http.token-file", file.toString()).readToken()).isEmpty();
        assertThat(with("http.read-token-file", file.toString()).readToken()).contains("secret");
    }

    @Test
    void aTokenFileIsReadAsEditorsSaveItAndIsNeverMadeUp() throws IOException {
        Path file = folder.resolve("token");
        HttpOptions options = with("http.token-file", file.toString());
        assertThatThrownBy(options::token).hasMessageContainingAll("cannot read", file.toString());

        Files.writeString(file, "\uFEFFsecret \r\n");
        assertThat(options.token()).isEqualTo("secret");

        Files.writeString(file, "\n");
        assertThatThrownBy(options::token).hasMessageContaining("must hold a token");
    }
}
