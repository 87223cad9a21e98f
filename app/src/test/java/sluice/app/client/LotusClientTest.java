package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sluice.app.client.ServerProcess.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;

/** A whole node works for a stand-in miner that is made of Lotus's own JSON-RPC client, server and types. */
@Timeout(900)
class LotusClientTest {
    private static final Path CONFORMANCE = Path.of(System.getProperty("sluice.root"), "conformance");
    private static final Path REQUESTS = CONFORMANCE.resolve("vectors/requests");
    private static final String TOKEN = "the.operators.token";

    @TempDir
    Path folder;

    @Tag("slow")
    @Test
    void itsProofsVerifyAndDoctorPassesTheMiner() throws Exception {
        String client = build();
        String address = freeAddress();
        Path token = Files.writeString(folder.resolve("miner"), TOKEN + ":http://" + address);
        List<String> flags = List.of(
                "--lotus-listen=" + freeAddress(),
                "--lotus-tasks=c2,pr2,wpost,winning",
                "--set=lotus.miners=[{token-file = \"" + token + "\"}]");
        Path log = folder.resolve("client.log");
        try (var server = new ServerProcess(folder, "127.0.0.1:0", flags, "wpost-2k", "winning-2k")) {
            Process miner = new ProcessBuilder(client, address, TOKEN, REQUESTS.toString(), folder.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                eventually(() -> !miner.isAlive() || Files.readString(log).contains("done"));
                assertThat(Files.readString(log)).as(server.log()).isEqualTo("done\n");
                assertDoctorPasses(flags);
            } finally {
                miner.destroyForcibly();
            }
            assertThat(server.log()).contains("skips these sectors").doesNotContain(TOKEN, "minted.for.worker");
        }
        for (String name : List.of("wpost-2k-v1_2-second", "wpost-2k-v1-short", "winning-2k")) {
            Cli.run(
                            "verify",
                            List.of(Files.readString(REQUESTS.resolve(name + "/flags"))
                                    .strip()
                                    .split(" ")),
                            "--vanilla=" + REQUESTS.resolve(name + "/vanilla.json"),
                            "--proof=" + folder.resolve(name),
                            "--params=" + Cli.parameters("winning-2k"))
                    .succeeds();
        }
    }

    private void assertDoctorPasses(List<String> flags) throws IOException {
        Path keys = CONFORMANCE.resolve("vectors/params");
        Cli doctor = Cli.run("doctor", flags, "--json", "--roles=gateway", "--params=" + keys, "--allow-test-params");
        List<JsonNode> findings = new ObjectMapper()
                .readTree(doctor.out())
                .get("findings")
                .valueStream()
                .filter(finding -> finding.get("subject").asText().startsWith("lotus"))
                .toList();
        assertThat(findings)
                .hasSize(5)
                .allMatch(finding -> finding.get("level").asText().equals("ok"));
    }

    private String build() throws Exception {
        boolean hasGo = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(place -> Files.isExecutable(Path.of(place, "go")));
        assumeTrue(hasGo || "true".equals(System.getenv("CI")), "no go");
        String client = folder.resolve("client").toString();
        Process go = new ProcessBuilder("go", "build", "-o", client, ".")
                .directory(CONFORMANCE.resolve("lotus/client").toFile())
                .redirectErrorStream(true)
                .start();
        List<String> said = go.inputReader().readAllLines();
        assertThat(go.waitFor()).as("%s", said).isZero();
        return client;
    }

    private static String freeAddress() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }
}
