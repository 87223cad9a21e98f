package sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.gateway.lotus.LotusTask.C2;
import static sluice.gateway.lotus.LotusTask.PR2;
import static sluice.gateway.lotus.LotusTask.WPOST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.gateway.lotus.LotusSettings;
import sluice.groth16.SluiceException;

class LotusOptionsTest {
    private static final String TOKEN = "eyJhbGci.eyJBbGxvdyI6.s3cret";
    private static final Map<String, String> ENVIRONMENT =
            Map.of("MINER_API_INFO", TOKEN + ":/ip4/10.0.0.5/tcp/2345/http");
    private static final String LISTEN = "listen = \"0.0.0.0:3456\"\n";

    @TempDir
    Path folder;

    @Test
    void theVariableAloneAttachesNothingAndPostIsNotADefault() {
        assertThat(LotusOptions.read(settings(""), ENVIRONMENT)).isEmpty();

        assertThat(LotusOptions.read(settings(LISTEN), ENVIRONMENT)
                        .orElseThrow()
                        .miners())
                .singleElement()
                .satisfies(miner -> assertThat(miner.api()).hasToString("10.0.0.5:2345"))
                .satisfies(miner -> assertThat(miner.tasks()).containsOnly(C2, PR2));
    }

    @Test
    void eachMinerHasItsFileAndNoTokenIsInWhatIsPrintedOrHandedOn() throws IOException {
        Path whole =
                Files.writeString(folder.resolve("a"), "MINER_API_INFO=" + TOKEN + ":/ip4/10.0.0.6/tcp/2345/http\n");
        Path bare = Files.writeString(folder.resolve("b"), TOKEN);
        Settings settings = settings(LISTEN
                + "miners = [{token-file = \"%s\"}, {api = \"http://b:2345\", token-file = \"%s\", tasks = [wpost]}]"
                        .formatted(whole, bare));

        LotusSettings lotus = LotusOptions.read(settings, ENVIRONMENT).orElseThrow();

        assertThat(lotus.miners()).map(miner -> miner.api().toString()).containsExactly("10.0.0.6:2345", "b:2345");
        assertThat(lotus.miners()).map(LotusSettings.Miner::tasks).containsExactly(Set.of(C2, PR2), Set.of(WPOST));
        assertThat(settings.render() + lotus).doesNotContain("s3cret");
    }

    @Test
    void mistakesAreNamedWithoutTheToken() throws IOException {
        Path bare = Files.writeString(folder.resolve("token"), TOKEN);
        String entry = "{api = \"http://a:1\", token-file = \"" + bare + "\"}";
        Map.of(
                        LISTEN,
                        "MINER_API_INFO: it is not set",
                        "listen = localhost",
                        "fixed port",
                        LISTEN + "tasks = [pc1]",
                        "'pc1' is not a task",
                        "miners = [" + entry + "]",
                        "needs a HOST:PORT",
                        LISTEN + "miners = [" + entry + "," + entry + "]",
                        "the same address",
                        LISTEN + "miners = [{token-file = \"" + bare + "\"}]",
                        "it has no address",
                        LISTEN + "miners = [{token-file = \"" + TOKEN + "\"}]",
                        "no such file",
                        LISTEN + "miners = [{api = \"" + TOKEN + ":http://a:1\"}]",
                        "put that in token-file")
                .forEach((lotus, error) -> assertThatThrownBy(() -> LotusOptions.read(settings(lotus), Map.of()))
                        .isInstanceOf(SluiceException.class)
                        .hasMessageContaining(error)
                        .hasMessageNotContaining("s3cret"));
    }

    private static Settings settings(String lotus) {
        return Settings.of(
                SettingsSources.merge(List.of(SettingsSources.hocon("sluice.lotus {\n" + lotus + "\n}", "a test"))),
                Machine.local());
    }
}
