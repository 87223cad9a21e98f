package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.app.Cli;
import sluice.filecoin.CircuitId;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PreflightTest {
    private static final CircuitId WINNING = CircuitId.parse("winning-2k");

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(folder.resolve("words"), "two words");
        Path tests = Files.createDirectory(folder.resolve("tests"));
        String key = WINNING.verifyingKeyFile().name();
        Files.copy(Cli.VECTORS.resolve("params").resolve(key), tests.resolve(key));
        Files.createFile(tests.resolve(WINNING.paramsFile().name()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            grpc.tls { certificate = HERE/no.pem, key = HERE/no.key }         | no.pem
            grpc.tls { certificate = HERE/words, key = HERE/words }           | cannot set up TLS
            grpc.allowed-networks = ["10.0.0/33"]                             | is not a network
            grpc.token-file = HERE/words                                      | token
            grpc.listen = "unix://HERE/words"                                 | is not a socket
            http { listen = "127.0.0.1:0", token-file = HERE/absent }         | absent
            http { listen = "127.0.0.1:0", token-file = HERE/words }          | must hold a token
            grpc.listen = "127.0.0.1:1234", http.listen = "127.0.0.1:1234"    | both take port 1234
            data-dir = HERE/words/data                                        | words is not a folder
            cluster.roles = [gpu]                                             | needs --bind
            cluster { roles = [gpu], bind = 127.0.0.1 }                       | needs --join
            cluster.bind = 0.0.0.0                                            | cluster.advertise
            cluster { bind = 127.0.0.1, certificate = HERE/no.pem }           | no.pem does not exist
            cluster { bind = 127.0.0.1, certificate = HERE/words }            | sluice cluster init
            cluster { bind = 127.0.0.1, cpu-processes = 1, device-ports = 9822 } | both take port 9822
            cluster { cpu-processes = 2, device-ports = 65535 }               | too few ports
            cluster.cpu-processes = 2, memory.witnesses = 1MiB                | memory.witnesses
            gpu { backend = cuda, devices = [99] }                            | CUDA
            gpu { circuits = [snap-2k], keep = [porep-2k] }                   | gpu.keep
            params.dir = HERE/tests                                           | --allow-test-params
            }, pekko { actor.creation-timeout = soon                          | creation-timeout
            }, pekko { actor.typed.default-mailbox.mailbox-type = no.Such     | no.Such
            """)
    void configRefusesWhatServeRefuses(String settings, String message) throws IOException {
        Path file = settings(settings);
        Cli config = Cli.run("config", "--config", file);
        assertThat(config.exit()).isOne();
        assertThat(config.err()).hasLineCount(1).containsIgnoringCase(message);
        assertThat(Cli.run("serve", "--config", file)).isEqualTo(config);
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void everyMistakeIsNamedAtOnceUnlessTheSettingsAreForAnotherMachine() throws IOException {
        Path file = settings("data-dir = HERE/words, cluster { bind = 127.0.0.1, certificate = HERE/no.pem }");
        Cli.run("config", "--config", file).fails("data-dir", "no.pem");
        Cli.run("config", "--config", file, "--other-machine").succeeds();
    }

    @Test
    void itPassesBesideARunningNodeAndWritesNothing() throws IOException {
        Path data = Files.createDirectory(folder.resolve("data"));
        try (var port = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
                var lock = FileChannel.open(Files.createFile(data.resolve("jobs.lock")), StandardOpenOption.WRITE);
                var _ = lock.lock()) {
            Path file = settings("http.listen = auto, grpc.listen = \"127.0.0.1:" + port.getLocalPort() + "\"");
            List<Path> before = files();
            Cli.run("config", "--config", file).succeeds();
            assertThat(files()).isEqualTo(before);
        }
    }

    @Test
    void anUnguardedAddressIsWarnedOfWithItsSource() throws IOException {
        Path toml = Files.writeString(folder.resolve("cuzk.toml"), "[daemon]\nlisten = \"0.0.0.0:9820\"\n");
        List<String> config = Cli.words("config", "--config", toml, "--data-dir", folder, "--params", folder);
        assertThat(Cli.run(config).succeeds().err())
                .contains("warning: anyone who reaches 0.0.0.0:9820 (daemon.listen in " + toml);
        assertThat(Cli.run(config, "--set=grpc.allowed-networks=[\"10.0.0.0/8\"]")
                        .succeeds()
                        .err())
                .doesNotContain("anyone");
    }

    @Test
    void damagedOrMissingParametersAreOnlyWarnedOf() throws IOException {
        Files.write(folder.resolve("tests").resolve(WINNING.verifyingKeyFile().name()), new byte[100]);
        Path file = settings("params.dir = HERE/tests, gpu.keep = [wpost-2k]");
        assertThat(Cli.run("config", "--config", file).succeeds().err())
                .contains(".vk is truncated", "gpu.keep names wpost-2k, whose parameters are missing");
    }

    private Path settings(String own) throws IOException {
        String text = """
                sluice {
                  data-dir = HERE/data, cache-dir = HERE/cache, params.dir = HERE/none, gpu.backend = cpu
                  grpc.listen = "127.0.0.1:0", http.listen = off
                  %s
                }
                """.formatted(own);
        return Files.writeString(folder.resolve("sluice.conf"), text.replace("HERE", folder.toString()));
    }

    private List<Path> files() throws IOException {
        try (var files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }
}
