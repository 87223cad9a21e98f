package sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.groth16.SluiceException;
import sluice.telemetry.chain.ChainSettings;

class ChainOptionsTest {
    private static final String TOKEN = "eyJhbGci.eyJBbGxvdyI6.s3cret";
    private static final String MINERS = "miners = [f01234, 1234, t05]\n";
    private static final Map<String, String> ENVIRONMENT =
            Map.of("FULLNODE_API_INFO", TOKEN + ":/dns/a/tcp/1234/http,ws://b:1234");

    @TempDir
    Path folder;

    @Test
    void theVariableCountsOnlyWithMinersAndYieldsToTheSettings() throws IOException {
        assertThat(ChainOptions.read(settings(""), ENVIRONMENT)).isEqualTo(ChainSettings.OFF);

        ChainSettings chain = ChainOptions.read(settings(MINERS + "preload = off"), ENVIRONMENT);
        assertThat(chain.miners()).containsExactly(1234L, 5L);
        assertThat(chain.nodes()).map(Object::toString).containsExactly("a:1234", "b:1234");
        assertThat(chain.preload()).isEmpty();

        Path file = Files.writeString(folder.resolve("token"), "\uFEFF" + TOKEN + "\r\n");
        Settings settings = settings(MINERS + "api = \"http://c:1\", token-file = \"" + file + "\"");
        chain = ChainOptions.read(settings, ENVIRONMENT);
        assertThat(chain.nodes()).singleElement().hasToString("c:1").matches(node -> node.hasToken());
        assertThat(settings.render() + chain).doesNotContain("s3cret");
    }

    @Test
    void mistakesAreNamedWithoutTheToken() {
        Map.of(
                        MINERS,
                        "bad FULLNODE_API_INFO: it has no address",
                        "api = \"http://a:1\"",
                        "name the miners",
                        "miners = [f1abc]",
                        "not a miner id",
                        MINERS + "token-file = \"" + TOKEN + "\"",
                        "no such file",
                        MINERS + "api = \"" + TOKEN + ":http://a:1\"",
                        "put that in token-file",
                        "request-patience = 5",
                        "a time such as")
                .forEach((chain, error) -> assertThatThrownBy(
                                () -> ChainOptions.read(settings(chain), Map.of("FULLNODE_API_INFO", TOKEN)))
                        .isInstanceOf(SluiceException.class)
                        .hasMessageContaining(error)
                        .hasMessageNotContaining("s3cret"));
    }

    private static Settings settings(String chain) {
        return Settings.of(
                SettingsSources.merge(List.of(SettingsSources.hocon("sluice.chain {\n" + chain + "\n}", "a test"))),
                Machine.local());
    }
}
