package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.app.client.ServerProcess.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.telemetry.chain.StandInChain;

/** A real node follows a stand-in chain, on which deadline 3 is open and has the two sectors of one official request. */
class ChainTest {
    private static final String REQUEST = "wpost-2k-v1";
    private static final String NO_REQUEST = "No WindowPoSt request has come for deadline 3 of f01000";

    @TempDir
    Path folder;

    private String address;

    @Tag("slow")
    @Test
    void itPreloadsAlertsCountsAForwardedRequestAndDrainsOnceTheProofHasLanded() throws Exception {
        try (var chain = new StandInChain()) {
            chain.health = StandInChain.Health.GONE;
            List<String> flags = List.of(
                    "--chain-miners=f01000",
                    "--set=chain.token-file=" + Files.writeString(folder.resolve("token"), chain.apiInfo() + "\r\n"),
                    "--set=chain.request-patience=1s",
                    "--upstream=unix://" + folder.resolve("none"),
                    "--route=local",
                    "--http=off");
            try (var node = new ServerProcess(folder, "127.0.0.1:0", flags, "wpost-2k")) {
                address = "--addr=" + node.endpoint();
                assertThat(status()).contains("Safe to restart: unknown");
                open(chain);
                eventually(() -> node.log().contains("deadline 3 of f01000 ordered: preload wpost-2k"));
                eventually(() -> status().contains(NO_REQUEST));
                Cli.run("cluster", "drain", "--when-safe", "nobody", address).fails("no worker of 'nobody'");
                var drain = CompletableFuture.supplyAsync(
                        () -> Cli.run("cluster", "drain", "--when-safe", "local", address), Thread::startVirtualThread);

                Cli.run("route", "upstream", address).succeeds();
                assertThat(prove().exit()).as("with the upstream down").isNotZero();
                eventually(() -> !status().contains(NO_REQUEST) && status().contains("Sector 2, in a WindowPoSt"));
                Cli.run("route", "local", address).succeeds();
                prove().succeeds();
                assertThat(status())
                        .contains("Safe to restart: no", "under way")
                        .doesNotContain("Sector 1,", "drain");
                assertThat(drain).isNotDone();

                chain.proved.put(3, List.of(0L));
                chain.height = StandInChain.opening(3) + 13;
                assertThat(drain.get().succeeds().out()).contains("Safe to restart: for 23 h", "local: drained");
                JsonNode report =
                        Cli.run("cluster", "status", "--json", address).json();
                assertThat(report.at("/chain/miners/0/deadlines/0/on_chain")).hasToString("[0]");
                assertThat(node.log() + report).doesNotContain(chain.token);
            }
            assertThat(doctor(flags)).containsPattern("OK +chain \\S+ +f01000 needs wpost-2k");
            chain.health = StandInChain.Health.GONE;
            assertThat(doctor(flags)).containsPattern("FAIL +chain .* HTTP 502").doesNotContain(chain.token);
        }
    }

    /** Its head is a minute ahead, so that it stays current for the rest of the test. */
    private static void open(StandInChain chain) throws IOException {
        JsonNode statement = new ObjectMapper()
                .readTree(Cli.VECTORS
                        .resolve("requests/" + REQUEST + "/statement.json")
                        .toFile());
        chain.partitions.put(3, List.of(List.of(1L, 2L)));
        chain.sealed.put(1L, statement.at("/sectors/0/comm_r").asText());
        chain.sealed.put(2L, "00".repeat(32));
        chain.height = StandInChain.opening(3) + 12;
        chain.genesisMillis = System.currentTimeMillis() + 60_000 - chain.height * StandInChain.EPOCH_MILLIS;
        chain.health = StandInChain.Health.SOUND;
    }

    private String status() {
        return Cli.run("cluster", "status", address).succeeds().out();
    }

    private Cli prove() throws IOException {
        return Cli.run("bench", address, "single", Cli.officialRequest(REQUEST));
    }

    private String doctor(List<String> flags) {
        Path keys = Cli.VECTORS.resolve("params");
        return Cli.run(
                        "doctor",
                        flags,
                        "--roles=gateway",
                        "--params=" + keys,
                        "--allow-test-params",
                        "--listen=127.0.0.1:0",
                        "--data-dir=" + folder)
                .out();
    }
}
