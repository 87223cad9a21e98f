package sluice.app.qualify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.app.Cli;
import sluice.app.node.ChildJvm;
import sluice.filecoin.CircuitId;
import sluice.params.ParameterFolder;
import sluice.simulator.Qualification;
import sluice.simulator.Qualification.Figures;

@Timeout(600)
class QualifyTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final CircuitId WINNING = CircuitId.parse("winning-2k");

    @TempDir
    Path folder;

    private ParameterFolder params;
    private Path cache;
    private Path report;

    @BeforeEach
    void makeFolders() throws IOException {
        params = new ParameterFolder(Files.createDirectory(folder.resolve("params")));
        cache = folder.resolve("cache");
        report = folder.resolve("report.json");
    }

    @Tag("slow")
    @Test
    void provesWhatItCanBesideARunningServiceAndReportsNothingPrivate() throws IOException {
        copy(WINDOW);
        Files.writeString(params.key(WINNING), "not the key");
        Cli run;
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Path settings =
                    Files.writeString(folder.resolve("sluice.conf"), """
                    sluice {
                      grpc.listen = "127.0.0.1:%1$d", http.listen = "127.0.0.1:%1$d", cluster.bind = "127.0.0.1:%1$d"
                      cluster.name = secret-box, upstream.routes = ["f04321:wpost=upstream"]
                      upstream.address = "unix://%2$s/cuzk", data-dir = "%2$s/jobs"
                      params.not-needed = [snap], synthesis.threads = 3
                    }
                    """.formatted(taken.getLocalPort(), folder));
            run = Cli.run(qualify("--count=2", "--config", settings));
        }

        assertThat(run.exit()).isOne();
        assertThat(run.out())
                .containsPattern("winning +wrong +FAILED")
                .containsPattern("wpost +test +verified .* none +unknown")
                .containsPattern("porep +missing +FAILED")
                .contains("test parameters fail on chain")
                .doesNotContain("snap");
        assertThat(run.err()).contains("does not have the official digest", "did not qualify for winning, porep");
        assertThat(folder.resolve("jobs")).doesNotExist();
        assertThat(cache).isDirectoryNotContaining("glob:**/sluice-*");

        Qualification read = Qualification.read(report);
        Figures figures = read.kinds().get(1).figures();
        assertThat(read.box().synthesisThreads()).isEqualTo(3);
        assertThat(figures.count()).isEqualTo(2);
        assertThat(figures.deviceSeconds()).isPositive().isLessThanOrEqualTo(figures.sustainedSeconds());
        assertThat(figures.peakHostBytes()).isGreaterThan(50 << 20);
        assertThat(figures.joulesPerProof()).isNull();

        Map<String, String> fixed = Map.of("format", "sluice-qualification", "release", read.release());
        assertThat(texts("", new ObjectMapper().readTree(report.toFile()))).allSatisfy(text -> {
            switch (text.getKey()) {
                case "cpu" -> assertThat(Path.of("/proc/cpuinfo")).content().contains(": " + text.getValue() + "\n");
                case "kind" -> assertThat(text.getValue()).isIn("winning", "wpost", "porep");
                case "parameters" -> assertThat(text.getValue()).isIn("wrong", "test", "missing");
                default -> assertThat(fixed).contains(text);
            }
        });
        assertThat(report).content().doesNotContain("/", "secret-box", "f04321", "127.0.0.1");
    }

    @Test
    void aRunThatProvesNothingKeepsTheEarlierReport() throws IOException {
        copy(WINDOW);
        try (var file = new RandomAccessFile(params.params(WINDOW).toFile(), "rw")) {
            file.setLength(file.length() / 2);
        }
        Files.writeString(report, "earlier");

        Cli run = Cli.run(qualify("--kinds=wpost", "--json"));

        assertThat(run.exit()).isOne();
        assertThat(new ObjectMapper()
                        .readTree(run.out())
                        .at("/kinds/0/parameters")
                        .asText())
                .isEqualTo("wrong");
        assertThat(run.err()).contains("wpost-2k failed: ", "sluice params fetch --circuit wpost-2k");
        assertThat(report).hasContent("earlier");
    }

    @Test
    void refusesAtOnceWhatCannotWork() {
        Cli.run(qualify()).fails("has no parameters", "sluice params fetch");
        Cli.run(qualify("--count=0")).fails("--count");
        Cli.run(qualify("--sector-size=2KiB", "--set=params.not-needed=[2k]")).fails("nothing to prove");
        Cli.run("qualify", "--out", folder.resolve("absent/report.json")).fails("cannot write");
    }

    @Test
    @Tag("slow")
    void aDevicesDeathFailsOneKindAndTheNextIsStillProved() throws Exception {
        copy(WINNING);
        copy(WINDOW);
        Process qualify = start("--kinds=winning,wpost", "--count=3");
        BufferedReader log = qualify.inputReader(UTF_8);
        awaitLine(log, "proving winning-2k");

        service(qualify).children().forEach(ProcessHandle::destroyForcibly);

        awaitLine(log, "winning-2k failed: a device's process ended");
        awaitLine(log, "did not qualify for winning;");
        assertThat(qualify.waitFor()).isOne();
        assertThat(Qualification.read(report).kinds())
                .map(kind -> kind.figures() != null)
                .containsExactly(false, true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void noProcessOutlivesIt(boolean killed) throws Exception {
        copy(WINDOW);
        Process qualify = start("--kinds=wpost", "--count=10000");
        BufferedReader log = qualify.inputReader(UTF_8);
        awaitLine(log, "proofs queued");
        List<ProcessHandle> processes = qualify.descendants().toList();

        var _ = killed
                ? qualify.toHandle().destroyForcibly()
                : qualify.toHandle().destroy();

        assertThat(log.lines()).noneMatch(line -> line.contains("failed") || line.contains("Exception"));
        assertThat(qualify.waitFor()).isNotZero();
        assertThat(processes).hasSize(2);
        // An orphan that nobody has reaped is still listed, but has no program.
        while (processes.stream().anyMatch(process -> process.info().command().isPresent())) {
            Thread.sleep(50);
        }
        assertThat(report).doesNotExist();
        if (!killed) {
            assertThat(cache).isDirectoryNotContaining("glob:**/sluice-*");
        }
    }

    private List<String> qualify(Object... flags) {
        return Cli.words(
                "qualify",
                List.of("--backend=cpu", "--params", params.path(), "--out", report, "--set=cache-dir=" + cache),
                "--set=jobs.disk-reserve=0",
                List.of(flags));
    }

    /** With the prover in a process of its own, as a card is. */
    private Process start(String... flags) throws IOException {
        return ChildJvm.sluice(Cli.words(qualify("--set=cluster.cpu-processes=1"), List.of(flags)))
                .redirectErrorStream(true)
                .start();
    }

    private static ProcessHandle service(Process qualify) {
        return qualify.children().findFirst().orElseThrow();
    }

    private static void awaitLine(BufferedReader log, String part) throws IOException {
        var seen = new StringBuilder();
        while (seen.indexOf(part) < 0) {
            String line = log.readLine();
            assertThat(line).as("'%s' after:%n%s", part, seen).isNotNull();
            seen.append(line).append('\n');
        }
    }

    private void copy(CircuitId circuit) throws IOException {
        String stem = circuit.verifyingKeyFile().name().replace(".vk", "");
        try (var files = Files.newDirectoryStream(Cli.parameters(circuit.toString()), stem + ".*")) {
            for (Path file : files) {
                Files.copy(file, params.path().resolve(file.getFileName()));
            }
        }
    }

    /** Every string in it, each with its field's name. */
    private static Stream<Map.Entry<String, String>> texts(String name, JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream().flatMap(field -> texts(field.getKey(), field.getValue()));
        }
        return node.isTextual()
                ? Stream.of(Map.entry(name, node.asText()))
                : node.valueStream().flatMap(item -> texts(name, item));
    }
}
