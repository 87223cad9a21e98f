package sluice.app.qualify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import sluice.app.cli.Progress;
import sluice.app.cli.Version;
import sluice.app.config.Settings;
import sluice.app.node.DeviceSpec;
import sluice.filecoin.CircuitId;
import sluice.groth16.SluiceException;
import sluice.params.Inventory.State;
import sluice.params.ParameterFolder;
import sluice.simulator.Qualification;
import sluice.simulator.Qualification.Figures;

/**
 * Proves each circuit whose files are sound. One service has them all, as the real one would. After a failure a new one
 * takes those that are left, so that no kind's failure hides another.
 *
 * @param cards empty for the CPU
 * @param count the proofs of a sustained run, for each device
 */
record Qualifier(Settings settings, List<DeviceSpec.Card> cards, CardMeters meters, int count, Progress progress) {
    Qualification run(List<CheckedFiles> files) throws IOException {
        Settings own = settings.with("params.allow-test", files.stream().anyMatch(one -> one.state() == State.TEST))
                .with("gpu.backend", cards.isEmpty() ? "cpu" : "cuda");
        Map<CircuitId, Figures> figures = new HashMap<>();
        prove(
                own,
                files.stream()
                        .filter(CheckedFiles::usable)
                        .map(CheckedFiles::circuit)
                        .toList(),
                figures);
        return Qualification.of(
                Version.RELEASE.version(),
                files.getFirst().circuit().size().bytes(),
                box(),
                files.stream()
                        .map(one -> new Qualification.Kind(
                                one.circuit().kind().id(), one.state().toString(), figures.get(one.circuit())))
                        .toList());
    }

    /** Adds the figures of each circuit that passes. */
    private void prove(Settings own, List<CircuitId> circuits, Map<CircuitId, Figures> figures) throws IOException {
        if (circuits.isEmpty()) {
            return;
        }
        int reached = 0;
        try (var service = new PrivateService(own, circuits, progress)) {
            progress.during("starting the service", _ -> {
                service.awaitReady();
                return service;
            });
            for (CircuitId circuit : circuits) {
                reached++;
                figures.put(circuit, measure(service, circuit));
            }
        } catch (SluiceException e) {
            if (reached == 0 && circuits.size() > 1) {
                progress.say("trying each kind alone, since " + e.getMessage());
                for (CircuitId circuit : circuits) {
                    prove(own, List.of(circuit), figures);
                }
            } else {
                int failed = Math.max(0, reached - 1);
                progress.say(circuits.get(failed) + " failed: " + e.getMessage());
                prove(own, circuits.subList(failed + 1, circuits.size()), figures);
            }
        }
    }

    private Figures measure(PrivateService service, CircuitId circuit) throws IOException {
        progress.say("proving " + circuit);
        boolean prepared = !cards.isEmpty()
                && Files.exists(new ParameterFolder(settings.params().dir()).prepared(circuit));
        Figures figures =
                new Exercise(service, meters, circuit, progress).run(count, Math.max(1, cards.size()), prepared);
        progress.say(String.format(Locale.ROOT, "%s: verified, %.2f s a proof", circuit, figures.sustainedSeconds()));
        return figures;
    }

    private Qualification.Box box() throws IOException {
        return new Qualification.Box(
                cpuModel(),
                settings.machine().cores(),
                settings.machine().memoryBytes(),
                cards.stream()
                        .map(one -> new Qualification.Card(
                                one.card().name(), one.card().totalBytes(), one.budgetBytes()))
                        .toList(),
                meters.shared(),
                settings.workers().synthesis().threads(),
                settings.workers().gpu().slots().sealing());
    }

    private static String cpuModel() throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse("unknown");
        }
    }
}
