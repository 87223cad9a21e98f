package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.model.Credits;
import sluice.actors.model.Offer;
import sluice.app.Cli;
import sluice.app.config.Settings;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.gateway.jobs.Readiness;

/** What the ready line says. */
@Timeout(300)
class WarmUpTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final CircuitId WINNING = CircuitId.parse("winning-2k");

    @TempDir
    Path folder;

    /** For a node on the CPU that keeps everything in {@code folder}. */
    static Settings settings(Path folder, String... flags) {
        return Settings.parse(Cli.run(
                        "config",
                        "--params=" + folder,
                        "--data-dir=" + folder.resolve("data"),
                        "--allow-test-params",
                        "--backend=cpu",
                        "--http=off",
                        "--set=jobs.disk-reserve=0",
                        List.of(flags))
                .succeeds()
                .out());
    }

    private void provide(CircuitId circuit) throws IOException {
        for (OfficialFile file : List.of(circuit.paramsFile(), circuit.verifyingKeyFile())) {
            Files.copy(Cli.parameters(circuit.toString()).resolve(file.name()), folder.resolve(file.name()));
        }
    }

    private String readyLine(Settings settings) throws IOException {
        try (var node = new NodeAssembly("local", settings, Wiring.PLAIN)) {
            var processes = new NodeProcesses(settings, Wiring.PLAIN, node);
            processes.start(Optional.empty(), new Roles(settings).addTo(node));
            return new WarmUp("local", settings, node, processes).await();
        }
    }

    @Tag("slow")
    @Test
    void aTruncatedKeyCostsOnlyItsOwnCircuitWithOrWithoutAGateway() throws IOException {
        provide(WINDOW);
        provide(WINNING);
        String key = WINNING.verifyingKeyFile().name();
        Files.write(folder.resolve(key), new byte[100]);
        Settings whole = settings(folder);

        for (Settings node : List.of(whole, whole.with("cluster.roles", List.of("gpu", "synth")))) {
            assertThat(readyLine(node))
                    .startsWith("ready to prove wpost-2k. ")
                    .contains("Cannot prove porep-2k", "snap-2k")
                    .containsPattern("Cannot prove winning-2k: .*" + key)
                    .hasLineCount(1);
        }
    }

    @Test
    void aNodeWithoutParametersSaysThatItCanProveNothing() throws IOException {
        assertThat(readyLine(settings(folder))).isEqualTo("ready, but can prove nothing: there are no parameters");
    }

    @Test
    void theReadyLineWaitsUntilTheGatewayKnowsWhyADeviceRefuses() {
        Map<String, Offer> offers = Map.of(
                "box/gpu0",
                Offer.serving(
                        Credits.NONE, Map.of(), Map.of(), Set.of(), Set.of(), Map.of("wpost-2k", "it does not fit")));
        Predicate<String> isFinal = why -> WarmUp.agree(List.of(new Readiness(WINDOW, Optional.of(why))), offers);

        assertThat(isFinal)
                .rejects("box/gpu0 is still working out whether it fits")
                .accepts("box/gpu0 cannot prove wpost-2k: it does not fit", "its key is damaged");
    }
}
