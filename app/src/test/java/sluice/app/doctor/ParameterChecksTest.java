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
    void oneMachineFailsForEachExpectedCircuitThatItLacks() throws IOException {
        Files.createFile(new ParameterFolder(folder).params(CircuitId.parse("porep-32g")));
        // No such card, so that nothing is proved.
        List<String> machine = List.of("--backend=cuda", "--devices=99");

        assertThat(doctor(folder, machine).out())
                .containsPattern("FAIL +can prove winning-32g +no: .* is missing")
                .containsPattern("FAIL +can prove snap-32g +no: ");
        assertThat(doctor(folder, machine, "--set=params.not-needed=[snap-32g]").out())
                .contains("can prove winning-32g")
                .doesNotContain("can prove snap-32g");
    }

    @Test
    void saysWhichCircuitsFitTheBudgets() {
        Path parameters = Cli.parameters("wpost-2k");
        List<String> machine = List.of("--backend=cpu", "--allow-test-params", "--set=gpu.circuits=[wpost-2k]");

        assertThat(doctor(parameters, machine).succeeds().out()).containsPattern("OK +can prove wpost-2k +yes, on cpu");
        assertThat(doctor(parameters, machine, "--set=memory.witnesses=1MiB", "--set=memory.budget=1025KiB")
                        .out())
                .containsPattern("WARN +wpost-2k on cpu .*of host memory")
                .containsPattern("FAIL +can prove wpost-2k +no: it fits no device");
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
