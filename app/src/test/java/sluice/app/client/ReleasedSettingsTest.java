package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;

class ReleasedSettingsTest {
    @Test
    @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aFullCopyOfTheFirstReleasesSettingsStartsANodeThatProves(@TempDir Path folder) throws Exception {
        Path copy = Path.of(getClass().getResource("/fa192a7/application.conf").toURI());
        try (var node =
                new ServerProcess(folder, "127.0.0.1:0", List.of("--config=" + copy, "--http=off"), "wpost-2k")) {
            Cli proof = Cli.run("bench", "--addr", node.endpoint(), "single", Cli.officialRequest("wpost-2k-v1_2"));
            assertThat(proof.succeeds().out()).contains("192 bytes");
        }
    }
}
