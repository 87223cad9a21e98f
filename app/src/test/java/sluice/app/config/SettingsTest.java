package sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.app.Cli;
import sluice.gateway.GatewaySettings;
import sluice.gateway.cuzk.Endpoint;
import sluice.gpu.GpuSettings;

class SettingsTest {
    private static final long GIB = 1L << 30;
    private static final Machine MACHINE = new Machine(128 * GIB, 16);
    private static final String CUZK = """
            [daemon]
            listen = "127.0.0.1:7000"  # Curio's
            [memory]
            total_budget = "100GiB"
            [gpus]
            devices = [0, 2]
            gpu_threads = 32
            [synthesis]
            threads = 0
            partition_workers = 12
            """;

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    @Test
    void budgetsComeFromTheMachine() throws IOException {
        WorkerSettings workers = load("empty.conf", "").workers();

        assertThat(workers.gpu().slotBytes()).isEqualTo(24 * GIB);
        assertThat(workers.gpu().hostBytes()).isEqualTo(96 * GIB);
        assertThat(workers.synthesis().threads()).isEqualTo(16);
        assertThat(notes).singleElement().asString().contains("empty.conf is empty");
    }

    @Test
    void aBudgetNeverExceedsTheMachine() throws IOException {
        GpuSettings gpu =
                load("big.conf", "sluice.memory.budget = 512GiB").workers().gpu();

        assertThat(gpu.slotBytes() + gpu.hostBytes()).isEqualTo(MACHINE.memoryBytes());
    }

    @Test
    void theDocumentedDefaultsAreTheGatewaysOwn() throws IOException {
        GatewaySettings own = GatewaySettings.temporary();

        assertThat(load("a.conf", "sluice.data-dir = /data").service().jobs())
                .isEqualTo(new GatewaySettings(
                        Optional.of(Path.of("/data")),
                        own.spoolLimit(),
                        2L << 30,
                        own.keepResults(),
                        own.keepAbandoned(),
                        own.checkThreads()));
    }

    @Test
    void oneCardMayServeFewerCircuitsAndKeepMore() throws IOException {
        Settings node = load("a.conf", """
                sluice.gpu {
                  keep = [porep-32g]
                  preload = [snap-32g]
                  per-device = [
                    { device = 1, circuits = [winning-32g, wpost-32g], keep = [wpost-32g] }
                    { device = 2, keep = [snap-32g] }
                  ]
                }
                """);

        WorkerSettings reserved = Settings.parse(node.forCard(1).render()).workers();
        assertThat(reserved.gpu().circuits()).containsExactlyInAnyOrder("winning-32g", "wpost-32g");
        assertThat(reserved.gpu().keep()).containsExactly("wpost-32g");
        assertThat(reserved.preload()).isEmpty();
        assertThat(node.forCard(2).workers().gpu().keep()).containsExactlyInAnyOrder("porep-32g", "snap-32g");
        assertThat(node.forCard(0)).isEqualTo(node);
    }

    @Test
    void saysWhatEachCuzkKeyBecame() throws IOException {
        Settings settings = load("cuzk.toml", CUZK);

        assertThat(settings.service().listener().endpoint()).isEqualTo(new Endpoint.Tcp("127.0.0.1", 7000));
        assertThat(settings.workers().gpu().hostBytes()).isEqualTo(80 * GIB);
        assertThat(settings.devices().ordinals()).containsExactly(0, 2);
        assertThat(settings.params().dir()).isEqualTo(Path.of("/data/zk/params"));
        assertThat(String.join("\n", notes))
                .contains(
                        "synthesis.threads became sluice.synthesis.threads = auto",
                        "gpus.gpu_threads means nothing here",
                        "synthesis.partition_workers means nothing here",
                        "cuzk's default srs.param_cache became sluice.params.dir");
    }

    @Test
    void filesSavedOnWindowsReadTheSame() throws IOException {
        String own = "sluice {\n  gpu.memory = 15 GiB\n}\n";
        assertThat(load("a.conf", "\uFEFF" + own.replace("\n", "\r\n"))).isEqualTo(load("a.conf", own));
        assertThat(load("a.toml", "\uFEFF" + CUZK.replace("\n", "\r\n"))).isEqualTo(load("a.toml", CUZK));
        Cli.run("config", "--config", Files.writeString(folder.resolve("b.conf"), own, StandardCharsets.UTF_16))
                .fails("b.conf is not UTF-8");
    }

    @Test
    void loneCarriageReturnsAndNoBreakSpacesReadTheSame() throws IOException {
        String own = "# Mine\nsluice.gpu.memory = 15GiB\n";
        assertThat(load("a.conf", own.replace('\n', '\r'))).isEqualTo(load("a.conf", own));
        assertThat(load("a.toml", CUZK.replace('\n', '\r').replace(" = ", "\u00A0=\u00A0")))
                .isEqualTo(load("a.toml", CUZK));
        assertThat(load("a.conf", "sluice.params.dir = \"/a\u00A0b\"").params().dir())
                .hasToString("/a\u00A0b");
    }

    @Test
    void whatIsPrintedReadsBackTheSame() throws IOException {
        Settings settings = load("cuzk.toml", CUZK);
        assertThat(load("converted.conf", settings.render())).isEqualTo(settings);
    }

    @Test
    void flagsOverrideTheFile() throws IOException {
        Path file =
                Files.writeString(folder.resolve("a.conf"), "sluice.gpu { memory = 1GiB, batch = 2, headroom = 3GiB }");

        String printed = Cli.run(
                        "config", "--other-machine", "--config", file, "--gpu-memory", "15GiB", "--set", "gpu.batch=5")
                .succeeds()
                .out();

        assertThat(ConfigFactory.parseString(printed).getObject("sluice.gpu").unwrapped())
                .containsEntry("memory", "15GiB")
                .containsEntry("batch", 5)
                .containsEntry("headroom", "3GiB");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "a.conf | sluice.gpu.memroy = 15GiB       | did you mean sluice.gpu.memory?",
                "a.conf | gpu.memory = 15GiB              | did you mean sluice.gpu.memory?",
                "a.conf | sluice.gpu = cuda               | unknown setting sluice.gpu",
                "a.conf | sluice.gpu.memory = lots        | a.conf: 1): 'lots' is not a size",
                "a.conf | sluice.jobs.keep-results = 30   | sluice.jobs.keep-results",
                "a.conf | sluice.gpu.devices = 0          | a list in square brackets",
                "a.conf | sluice.gpu.keep = [porep-33g]   | unknown circuit 'porep-33g'",
                "a.conf | sluice.gpu.per-device = [{devise = 1}] | did you mean device?",
                "a.conf | sluice.gpu.per-device = [{}]    | sluice.gpu.per-device.device has no value",
                "a.conf | sluice.gpu.per-device = [{device = 1}, {device = 1}] | device 1 comes twice",
                "a.conf | sluice.gpu.per-device = [{device = 1, circuits = [snap-2k], keep = [porep-2k]}] | leaves out",
                "a.conf | sluice.params.not-needed = [snapp] | 'snapp' names no circuit",
                "a.conf | sluice.gpu.backend = opencl     | one of auto, cpu, cuda",
                "a.conf | sluice.synthesis.threads = -1   | sluice.synthesis.threads",
                "a.conf | sluice.grpc.tls.key = key.pem   | sluice.grpc.tls.certificate",
                "a.conf | sluice.memory.margin = 9TiB     | leaves nothing",
                "a.conf | sluice {                        | a.conf: 1",
                "a.conf | [daemon]                        | must end in .toml",
                "a.toml | gpus.gpu_thread = 32            | did you mean gpus.gpu_threads?",
                "a.toml | memory.total_budget = '50 gigs' | memory.total_budget in",
                "a.toml | [daemon                         | a.toml is not valid TOML",
            })
    void anErrorNamesItsCause(String name, String content, String message) throws IOException {
        Cli run = Cli.run("config", "--config", Files.writeString(folder.resolve(name), content));

        assertThat(run.exit()).isOne();
        assertThat(run.err().lines().toList().getLast()).startsWith("sluice: ").contains(message);
    }

    private Settings load(String name, String content) throws IOException {
        var file = SettingsSources.file(Files.writeString(folder.resolve(name), content), notes::add);
        return Settings.of(SettingsSources.merge(List.of(file)), MACHINE);
    }
}
