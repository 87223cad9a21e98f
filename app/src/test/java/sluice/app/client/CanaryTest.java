package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.app.client.ServerProcess.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.SRSStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.filecoin.CircuitId;
import sluice.params.ParameterFolder;

/** Real canaries in a whole node. */
@Timeout(600)
class CanaryTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");

    @TempDir
    Path folder;

    private static JsonNode status(ServerProcess node) throws IOException {
        return Cli.run("cluster", "status", "--json", "--addr", node.endpoint()).json();
    }

    private static JsonNode await(ServerProcess node, String state) throws Exception {
        JsonNode[] status = new JsonNode[1];
        eventually(() -> {
            Thread.sleep(250);
            status[0] = status(node);
            return status[0].at("/canaries/0/state").asText().equals(state);
        });
        return status[0];
    }

    @Tag("slow")
    @Test
    void itCatchesAParameterFileThatIsDeletedWhileLoadedAndPassesOnceThatIsBack() throws Exception {
        var shared = new ParameterFolder(Cli.parameters(WINDOW.toString()));
        var own = new ParameterFolder(Files.createDirectory(folder.resolve("params")));
        Files.copy(shared.key(WINDOW), own.key(WINDOW));
        Files.copy(shared.params(WINDOW), own.params(WINDOW));
        var flags = List.of(
                "--params=" + own.path(),
                "--http=off",
                "--set=params.not-needed=[porep,snap,winning]",
                "--set=protocol.tick=200ms",
                "--set=canary.enabled=true",
                "--set=canary.wpost=1s",
                "--set=canary.share=100%");

        try (var node = new ServerProcess(folder, "127.0.0.1:0", flags, WINDOW.toString())) {
            JsonNode canaries = await(node, "passed").get("canaries");
            assertThat(canaries).hasSize(1);
            assertThat(canaries.at("/0/cost_millis").asLong()).isPositive();
            assertThat(node.engine()
                            .getStatus(GetStatusRequest.getDefaultInstance())
                            .getLoadedSrsList())
                    .extracting(SRSStatus::getCircuitId)
                    .containsExactly(WINDOW.toString());

            Path aside = Files.move(own.params(WINDOW), folder.resolve("aside"));
            assertThat(await(node, "failed").get("alerts")).anySatisfy(alert -> {
                assertThat(alert.get("title").asText()).isEqualTo("The canary of wpost-2k failed");
                assertThat(alert.get("critical").asBoolean()).isTrue();
                assertThat(alert.get("detail").asText()).contains(own.params(WINDOW) + ", which is missing");
            });

            Files.move(aside, own.params(WINDOW));
            assertThat(await(node, "passed").get("alerts").findValuesAsText("title"))
                    .noneMatch(title -> title.contains("canary") || title.contains("PoSt failed"));
            assertThat(node.metrics()).contains("cuzk_proofs_completed_total 0", "cuzk_proofs_failed_total 0");
            assertThat(Cli.run("usage", "--json", "--addr", node.endpoint())
                            .json()
                            .get("rows"))
                    .isEmpty();
        }
    }

    @Test
    void aShareNeedsItsPercentSign() {
        for (String typo : List.of("1", "0%", "101%", "-1%")) {
            Cli.run("config", "--set=canary.share=\"" + typo + "\"").fails("canary.share", "such as 1%");
        }
    }
}
