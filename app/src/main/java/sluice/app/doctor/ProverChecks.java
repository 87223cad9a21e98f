package sluice.app.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import sluice.actors.bulk.Buffers;
import sluice.actors.bulk.SlotPlan;
import sluice.actors.bulk.SlotPool;
import sluice.app.cli.Progress;
import sluice.app.cli.RequestOptions;
import sluice.app.cli.Sizes;
import sluice.app.config.Settings;
import sluice.app.node.DeviceSpec;
import sluice.app.node.Devices;
import sluice.app.node.FolderCircuits;
import sluice.app.node.HostShares;
import sluice.app.node.LocalProver;
import sluice.app.params.TestParameters;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.jobs.Submission;
import sluice.gpu.Assessment;
import sluice.gpu.GpuSettings;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.prover.Backend;
import sluice.params.ParameterFolder;
import sluice.params.ParameterStore;

/** Checks of the devices, and of which circuits fit which device. */
final class ProverChecks {
    private static final CircuitId SMALLEST = CircuitId.parse("wpost-2k");
    private static final String DRIVER_FIX =
            "install NVIDIA's driver, 525 or later; in a checkout, also put CUDA's nvcc on the PATH";
    private static final String KERNELS_FIX = "see Cards and drivers in docs/installing.md";
    private static final String PROOF_FIX = "look at nvidia-smi, the free memory and dmesg";

    private final Settings settings;
    private final ParameterStore store;
    private final FolderCircuits source;
    private final Progress progress;
    private final Verdicts verdicts;
    private final List<Finding> findings = new ArrayList<>();

    ProverChecks(Settings settings, ParameterStore store, Progress progress) {
        this.settings = settings;
        this.store = store;
        this.source = FolderCircuits.of(settings, store);
        this.progress = progress;
        this.verdicts = new Verdicts(settings, store);
    }

    List<Finding> run() {
        if (settings.cluster().has(NodeRole.GPU)) {
            checkDevices();
            findings.addAll(verdicts.all());
        }
        return findings;
    }

    private void checkDevices() {
        Devices devices;
        try {
            devices = Devices.choose(settings);
        } catch (SluiceException e) {
            findings.add(Finding.fail("devices", e, DRIVER_FIX));
            return;
        }
        findings.add(
                devices.first().fallback().isEmpty()
                        ? Finding.ok("devices", devices.toString())
                        : Finding.warn("devices", devices.toString(), DRIVER_FIX));
        List<GpuSettings> shares = HostShares.of(settings, devices.all(), source);
        for (int i = 0; i < shares.size(); i++) {
            DeviceSpec device = devices.all().get(i);
            boolean opens = device instanceof DeviceSpec.Cpu
                    || passes(device.id() + " kernels", KERNELS_FIX, () -> open(device));
            if (opens && passes(device.id(), PROOF_FIX, () -> prove(device))) {
                assess(device, shares.get(i));
            }
        }
        if (devices.first() instanceof DeviceSpec.Card) {
            store.folder().circuits(settings.workers().gpu().circuits()).stream()
                    .filter(ParameterFolder::gainsFromPreparing)
                    .forEach(this::checkPrepared);
        }
    }

    /** Only a warning, since a card proves without the file too. */
    private void checkPrepared(CircuitId circuit) {
        ParameterFolder folder = store.folder();
        String subject = circuit + " prepared";
        String fix = "for faster proofs, run once: sluice params prepare --circuit " + circuit + " --dir "
                + RequestOptions.quoted(folder.path().toString());
        if (!Files.exists(folder.prepared(circuit))) {
            findings.add(Finding.warn(subject, "no", fix));
            return;
        }
        try (ParameterFile file = ParameterFile.open(folder.params(circuit));
                PreparedFile _ = PreparedFile.open(file, source.passingShape(circuit.toString()))) {
            findings.add(Finding.ok(subject, "yes"));
        } catch (SluiceException e) {
            findings.add(Finding.warn(subject, String.valueOf(e.getMessage()), fix));
        }
    }

    private boolean passes(String subject, String fix, Finding.Probe probe) {
        findings.add(Finding.of(subject, fix, probe));
        return findings.getLast().level() == Finding.Level.OK;
    }

    private static String open(DeviceSpec card) {
        try (Backend backend = card.open()) {
            return "loaded; Sluice may take "
                    + Sizes.format(backend.deviceMemory().budget()) + " of the card";
        }
    }

    private String prove(DeviceSpec device) throws IOException {
        // With the default budgets: whether the node's own will do is a question for each of its circuits.
        Settings trial = settings.with(
                        "params.dir", settings.cacheDir().resolve("doctor").toString())
                .with("memory.witnesses", "auto")
                .with("memory.budget", "auto");
        progress.say("trying " + device.id() + " with test parameters, which the CPU makes once and which stay in "
                + trial.params().dir());
        TestParameters.generate(SMALLEST, TestParameters.DEFAULT_SEED, trial.with("gpu.backend", "cpu"), progress);
        var submission = Submission.of("", Fixtures.create(SMALLEST, 1));
        var result = LocalProver.proveOnce(trial, new Devices(List.of(device), ""), submission, progress);
        return "proved and verified " + SMALLEST + " in " + result.timings().totalMs() + " ms";
    }

    private void assess(DeviceSpec device, GpuSettings share) {
        try (Backend backend = device.open()) {
            progress.say("working out which circuits fit " + device.id());
            Assessment assessment = Assessment.of(
                    source,
                    share,
                    backend.deviceMemory().budget(),
                    circuit -> backend.footprint(source.passingShape(circuit)));
            if (device instanceof DeviceSpec.Card && assessment.slots().totalBytes() > 0) {
                findings.add(pin(device.id() + " pinning", backend, assessment.slots()));
            }
            findings.addAll(verdicts.add(device.id(), assessment));
        } catch (SluiceException e) {
            findings.add(Finding.fail(device.id() + " memory", e, PROOF_FIX));
        }
    }

    /** The witness slots that a node would have. */
    private static Finding pin(String subject, Backend backend, SlotPlan plan) {
        try (var pool = new SlotPool(plan, new Buffers("doctor"));
                Backend.Pin pin = backend.pin(pool.memory())) {
            String detail = "pinned %s of the %s for witnesses"
                    .formatted(Sizes.format(pin.bytes()), Sizes.format(plan.totalBytes()));
            return pin.bytes() == plan.totalBytes()
                    ? Finding.ok(subject, detail)
                    : Finding.warn(
                            subject,
                            detail + ", so proofs would be slower",
                            "free some memory, raise the locked-memory limit, and look at dmesg");
        }
    }
}
