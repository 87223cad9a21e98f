package sluice.app.qualify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.Advice;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.OutputFile;
import sluice.app.cli.ReportOptions;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.app.node.DeviceSpec;
import sluice.app.node.Devices;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.SectorSize;
import sluice.groth16.SluiceException;
import sluice.params.ParameterFolder;
import sluice.simulator.Qualification;

@Command(
        name = "qualify",
        description = "Checks this machine's parameter files, has a service of its own prove each kind with them, and"
                + " reports time, memory and energy. 'sluice simulate --report' sizes a fleet from that.")
public final class QualifyCommand extends BaseCommand {
    private static final int MOST_PROOFS = 10_000;

    /** The quickest first. */
    private static final List<ProofKind> ORDER =
            List.of(ProofKind.WINNING_POST, ProofKind.WINDOW_POST, ProofKind.POREP, ProofKind.SNAP);

    @Option(names = "--out", paramLabel = "FILE", description = "Gets the report (default: qualification.json).")
    private Path file = Path.of("qualification.json");

    @Option(
            names = "--kinds",
            paramLabel = "KIND",
            split = ",",
            description = "Any of porep, snap, wpost and winning (default: all that the settings expect).")
    private List<ProofKind> kinds = new ArrayList<>();

    @Option(
            names = "--sector-size",
            paramLabel = "SIZE",
            description = "Such as 32GiB (default: the largest that has parameters).")
    private @Nullable SectorSize size;

    @Option(
            names = "--count",
            paramLabel = "N",
            description = "Proofs in each kind's sustained run, for each card (default: 10).")
    private int count = 10;

    @Option(names = "--share", description = "Go on although another program is using a card.")
    private boolean share;

    @Option(names = PrivateService.FLAG, hidden = true)
    private @Nullable Path serviceSettings;

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException, InterruptedException {
        if (serviceSettings != null) {
            PrivateService.serve(serviceSettings);
            return;
        }
        if (count < 1 || count > MOST_PROOFS) {
            throw misuse("--count must be from 1 to " + MOST_PROOFS);
        }
        OutputFile output = OutputFile.at(file);
        Settings settings = options.load(progress());
        List<CircuitId> circuits = circuits(settings);
        List<DeviceSpec.Card> cards = cards(settings, circuits);
        List<CheckedFiles> files = new ArrayList<>();
        for (CircuitId circuit : circuits) {
            files.add(CheckedFiles.of(circuit, settings, progress()));
            if (!files.getLast().usable()) {
                progress().say(circuit + " failed: " + files.getLast().problem());
            }
        }
        // The digests may have taken a quarter of an hour, so the cards are looked at again.
        finish(new Qualifier(settings, cards, claim(cards), count, progress()).run(files), output);
    }

    private List<CircuitId> circuits(Settings settings) {
        var folder = new ParameterFolder(settings.params().dir());
        SectorSize chosen = Stream.concat(
                        Stream.ofNullable(size),
                        folder.circuits(Set.of()).stream().map(CircuitId::size).sorted(Comparator.reverseOrder()))
                .findFirst()
                .orElseThrow(() ->
                        new SluiceException("%s has no parameters; name another folder with --params, or run: %s"
                                .formatted(folder.path(), Advice.fetch(folder, List.of()))));
        Set<String> served = settings.workers().gpu().circuits();
        List<CircuitId> circuits = ORDER.stream()
                .map(kind -> new CircuitId(kind, chosen))
                .filter(circuit -> kinds.isEmpty()
                        ? !settings.params().notNeeded().contains(circuit)
                                && (served.isEmpty() || served.contains(circuit.toString()))
                        : kinds.contains(circuit.kind()))
                .toList();
        if (circuits.isEmpty()) {
            throw new SluiceException("params.not-needed and gpu.circuits leave nothing to prove at " + chosen.title());
        }
        return circuits;
    }

    /** Empty for the CPU. */
    private List<DeviceSpec.Card> cards(Settings settings, List<CircuitId> circuits) {
        Devices devices = Devices.choose(settings);
        if (!devices.first().fallback().isEmpty() && circuits.getFirst().size().isProduction()) {
            throw new SluiceException("no card can be used, since %s; the CPU would take hours, and needs --backend cpu"
                    .formatted(devices.first().fallback()));
        }
        List<DeviceSpec.Card> cards = devices.all().stream()
                .filter(DeviceSpec.Card.class::isInstance)
                .map(DeviceSpec.Card.class::cast)
                .toList();
        if (claim(cards).blind()) {
            progress()
                    .say(
                            "warning: NVML does not answer, so a card's memory, its energy and its other users are unknown");
        }
        progress().say("qualifying " + circuits + " on " + devices);
        return cards;
    }

    private CardMeters claim(List<DeviceSpec.Card> cards) {
        var meters = new CardMeters(cards, Nvml::open);
        if (!share) {
            meters.requireFree();
        }
        return meters;
    }

    /** A run that proved nothing leaves an earlier report alone. */
    private void finish(Qualification report, OutputFile output) throws IOException {
        if (format.json()) {
            out().println(report.toJson());
        } else {
            Summary.print(out(), report);
        }
        out().flush();
        List<String> failed = report.kinds().stream()
                .filter(kind -> kind.figures() == null)
                .map(Qualification.Kind::kind)
                .toList();
        if (failed.size() < report.kinds().size()) {
            output.write((report.toJson() + "\n").getBytes(UTF_8));
            progress().say("wrote " + file);
        }
        if (!failed.isEmpty()) {
            throw new SluiceException("this machine did not qualify for %s; --kinds leaves out any that you do not need"
                    .formatted(String.join(", ", failed)));
        }
    }
}
