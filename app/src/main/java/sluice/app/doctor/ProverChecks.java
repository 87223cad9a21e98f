package sluice.app.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import sluice.app.cli.Progress;
import sluice.app.cli.RequestOptions;
import sluice.app.cli.Sizes;
import sluice.app.config.DeviceSettings;
import sluice.app.config.Settings;
import sluice.app.node.DeviceSpec;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.app.params.TestParameters;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.ShapeCache;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.jobs.Submission;
import sluice.gpu.GpuSettings;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.shape.Shape;
import sluice.params.ParameterFolder;

/** Checks of the devices, and of which circuits fit which device. */
final class ProverChecks {
    private static final CircuitId SMALLEST = CircuitId.parse("wpost-2k");
    private static final String DRIVER_FIX =
            "install NVIDIA's driver, 525 or later; in a checkout, also put CUDA's nvcc on the PATH";
    private static final String KERNELS_FIX = "see Cards and drivers in docs/installing.md";
    private static final String PROOF_FIX =
            "look at nvidia-smi and dmesg; if host memory could not be pinned, raise the locked-memory limit";

    private final Settings settings;
    private final Progress progress;
    private final List<Finding> findings = new ArrayList<>();

    ProverChecks(Settings settings, Progress progress) {
        this.settings = settings;
        this.progress = progress;
    }

    /** @param circuits those whose parameters can be used */
    List<Finding> run(List<CircuitId> circuits) {
        if (settings.cluster().has(NodeRole.GPU)) {
            checkDevices(circuits);
        }
        return findings;
    }

    private void checkDevices(List<CircuitId> circuits) {
        Devices devices;
        try {
            devices = Devices.choose(settings);
        } catch (SluiceException e) {
            findings.add(Finding.fail("devices", e, DRIVER_FIX));
            return;
        }
        boolean fellBack =
                devices.first() instanceof DeviceSpec.Cpu && settings.devices().backend() == DeviceSettings.Choice.AUTO;
        findings.add(
                fellBack
                        ? Finding.warn("devices", devices.toString(), DRIVER_FIX)
                        : Finding.ok("devices", devices.toString()));
        GpuSettings share = settings.workers().forOneOf(devices.all().size());
        for (DeviceSpec device : devices.all()) {
            boolean opens = device instanceof DeviceSpec.Cpu
                    || passes(device.id() + " kernels", KERNELS_FIX, () -> open(device));
            if (opens && passes(device.id(), PROOF_FIX, () -> prove(device))) {
                checkFit(device, share, circuits);
            }
        }
        if (devices.first() instanceof DeviceSpec.Card) {
            circuits.stream().filter(ParameterFolder::gainsFromPreparing).forEach(this::checkPrepared);
        }
    }

    /** Only a warning, since a card proves without the file too. */
    private void checkPrepared(CircuitId circuit) {
        var folder = new ParameterFolder(settings.params().dir());
        String subject = circuit + " prepared";
        String fix = "for faster proofs, run once: sluice params prepare --circuit " + circuit + " --dir "
                + RequestOptions.quoted(folder.path().toString());
        if (!Files.exists(folder.prepared(circuit))) {
            findings.add(Finding.warn(subject, "no", fix));
            return;
        }
        try (ParameterFile file = ParameterFile.open(folder.params(circuit));
                PreparedFile _ = PreparedFile.open(file, new ShapeCache(settings.shapeDir()).get(circuit))) {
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
        Settings trial = settings.with(
                "params.dir", settings.cacheDir().resolve("doctor").toString());
        progress.say("trying " + device.id() + " with test parameters, which the CPU makes once and which stay in "
                + trial.params().dir());
        TestParameters.generate(SMALLEST, TestParameters.DEFAULT_SEED, trial.with("gpu.backend", "cpu"), progress);
        var submission = Submission.of("", Fixtures.create(SMALLEST, 1));
        var result = LocalProver.proveOnce(trial, new Devices(List.of(device), ""), submission, progress);
        return "proved and verified " + SMALLEST + " in " + result.timings().totalMs() + " ms";
    }

    private void checkFit(DeviceSpec device, GpuSettings share, List<CircuitId> circuits) {
        try (Backend backend = device.open()) {
            for (CircuitId circuit : circuits) {
                findings.add(Finding.of(
                        circuit + " on " + device.id(),
                        "raise gpu.memory, memory.budget or memory.witnesses, or leave it out of gpu.circuits",
                        () -> fit(backend, share, circuit)));
            }
        }
    }

    /** For the circuit alone. What is not on the device is on the host, byte for byte. */
    private String fit(Backend backend, GpuSettings share, CircuitId circuit) throws IOException {
        Shape shape = progress.during("recording " + circuit, _ -> new ShapeCache(settings.shapeDir()).get(circuit));
        Backend.Footprint needs = backend.footprint(shape);
        long budget = backend.deviceMemory().budget();
        long onDevice = Math.min(budget, needs.residentDeviceBytes());
        long onHost = Math.max(needs.leastHostBytes(), needs.mostHostBytes() - (onDevice - needs.leastDeviceBytes()));
        require(needs.leastDeviceBytes(), budget, "device memory");
        require(onHost, share.hostBytes(), "host memory for parameters");
        require(shape.witnessLayout().bytes(), share.slotBytes(), "host memory for a witness");
        return "can be served, with " + Sizes.format(onDevice) + " on the card and " + Sizes.format(onHost) + " in RAM";
    }

    private static void require(long needed, long allowed, String what) {
        if (needed > allowed) {
            throw new SluiceException(
                    "it needs " + Sizes.format(needed) + " of " + what + ", and may take " + Sizes.format(allowed));
        }
    }
}
