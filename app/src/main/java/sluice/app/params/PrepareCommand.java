package sluice.app.params;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.CircuitOption;
import sluice.app.cli.Sizes;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.app.node.DeviceSpec;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.circuit.ShapeCache;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.jobs.Submission;
import sluice.gpu.cuda.CudaBackend;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.Shifts;
import sluice.groth16.shape.Shape;
import sluice.params.ParameterFolder;

@Command(
        name = "prepare",
        description = "Writes a file beside a circuit's parameters with which a card proves faster. It needs a card,"
                + " and minutes at 32 GiB.")
final class PrepareCommand extends BaseCommand {
    @Mixin
    private final CircuitOption circuit = new CircuitOption();

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        CircuitId id = circuit.id();
        if (id.kind() == ProofKind.WINNING_POST) {
            throw misuse("a WinningPoSt is too small to gain from preparing");
        }
        var folder = new ParameterFolder(settings.params().dir());
        settings.params().newStore().requireWhole(id);
        Devices devices = Devices.choose(settings);
        if (!(devices.first() instanceof DeviceSpec.Card card)) {
            throw new SluiceException("preparing needs a card, and the device is " + devices);
        }
        prepare(settings, card, folder.params(id));

        Path prepared = folder.prepared(id);
        try {
            var trial = Submission.of("", Fixtures.create(id, 1));
            var _ = LocalProver.proveOnce(settings, new Devices(List.of(card), ""), trial, progress());
        } catch (SluiceException e) {
            Files.delete(prepared);
            throw new SluiceException("a trial proof failed, so the prepared file is deleted: " + e.getMessage(), e);
        }
        out().println(prepared);
    }

    private void prepare(Settings settings, DeviceSpec.Card card, Path params) throws IOException {
        CircuitId id = circuit.id();
        Shape shape = progress().during("recording " + id, _ -> new ShapeCache(settings.shapeDir()).get(id));
        Shifts shifts = CircuitShifts.of(id, shape);
        try (CudaBackend backend = card.open();
                ParameterFile file = ParameterFile.open(params)) {
            require(
                    CudaBackend.hostBytesToPrepare(shape, shifts),
                    settings.workers().gpu().hostBytes(),
                    "host memory");
            require(
                    backend.footprint(shape).leastDeviceBytes(),
                    backend.deviceMemory().budget(),
                    "the card");
            progress().during("preparing " + id + " on " + card, step -> {
                backend.prepare(shape, shifts, file, step::reached);
                return params;
            });
        }
    }

    private void require(long needed, long allowed, String what) {
        if (needed > allowed) {
            throw new SluiceException("preparing %s and its trial proof need %s of %s, and may take %s"
                    .formatted(circuit.id(), Sizes.format(needed), what, Sizes.format(allowed)));
        }
    }
}
