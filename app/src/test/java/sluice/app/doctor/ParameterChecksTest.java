package sluice.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.filecoin.CircuitId;
import sluice.params.ParameterFolder;

class ParameterChecksTest {
    private static final Path KEYS_ALONE = Cli.VECTORS.resolve("params");

    @TempDir
    Path folder;

    @Test
    void aGatewayWithoutADeviceNeedsOnlyKeys() {
        assertThat(doctor(KEYS_ALONE, gateway(), "--allow-test-params")
                        .succeeds()
                        .out())
                .containsPattern("OK +porep-2k +has a test key");
        assertThat(doctor(KEYS_ALONE, gateway()).out()).containsPattern("FAIL +porep-2k .*not Filecoin's official");
    }

    @Test
    void theFixFetchesIntoTheFolderThatWasChecked() {
        Path empty = folder.resolve("my params");
        assertThat(doctor(empty, gateway()).out()).contains("fetch --sector-size 32GiB --dir '" + empty + "'");
    }

    @Test
    void oneMachineIsWarnedOfTheKindsThatItLacks() throws IOException {
        Files.createFile(new ParameterFolder(folder).params(CircuitId.parse("porep-32g")));
        // No such card, so that nothing is proved.
        List<String> machine = List.of("--backend=cuda", "--devices=99");

        assertThat(doctor(folder, machine).out())
                .containsPattern("WARN +parameters +there are none for snap-32g,wpost-32g,winning-32g,");
        assertThat(doctor(folder, machine, "--set=gpu.circuits=[porep-32g]").out())
                .doesNotContain("there are none");
    }

    private static List<String> gateway() {
        return List.of("--roles=gateway,coordinator", "--bind=127.0.0.1:0");
    }

    private Cli doctor(Path params, Object... flags) {
        return Cli.run(
                "doctor",
                "--params",
                params,
                "--listen=127.0.0.1:0",
                "--http=off",
                "--data-dir=" + folder,
                "--set=jobs.disk-reserve=0",
                Cli.words(flags));
    }
}
