package sluice.app.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sluice.app.cli.Sizes;
import sluice.app.config.Settings;
import sluice.app.node.Preflight;
import sluice.cluster.NodeRole;
import sluice.groth16.SluiceException;

/** Checks of the machine around the prover. They change nothing. */
record HostChecks(Settings settings) {
    List<Finding> run() {
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok("memory", memory()));
        findings.add(Finding.of("locked memory", "mount /proc", HostChecks::lockedMemory));
        if (settings.cluster().has(NodeRole.GATEWAY)) {
            findings.add(Finding.of("data folder", "free some space, or choose another data-dir", this::dataFolder));
        }
        findings.add(Finding.of(
                "cache folder",
                "choose another cache-dir",
                () -> settings.cacheDir() + ", " + Sizes.format(freeBytes(settings.cacheDir())) + " free"));
        return findings;
    }

    private String memory() {
        var gpu = settings.workers().gpu();
        return "%s and %d cores within this cgroup; budgets of %s for parameters and %s for witnesses"
                .formatted(
                        Sizes.format(settings.machine().memoryBytes()),
                        settings.machine().cores(),
                        Sizes.format(gpu.hostBytes()),
                        Sizes.format(gpu.slotBytes()));
    }

    /** Only reported: whether the driver can pin enough is tried on each card. */
    private static String lockedMemory() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/limits")).stream()
                .filter(line -> line.startsWith("Max locked memory"))
                .map(line -> line.split("\\s{2,}", -1)[1])
                .map(limit -> limit.equals("unlimited") ? limit : "limited to " + Sizes.format(Long.parseLong(limit)))
                .findFirst()
                .orElse("no limit is reported");
    }

    private String dataFolder() throws IOException {
        var jobs = settings.service().jobs();
        Path folder = jobs.dataDir().orElseThrow();
        long free = freeBytes(folder);
        String detail = folder + ", " + Sizes.format(free) + " free";
        if (free <= jobs.diskReserve()) {
            throw new SluiceException(detail + ": sealing is refused below " + Sizes.format(jobs.diskReserve()));
        }
        return detail;
    }

    /** Of a folder that is writable, or that could be made. */
    static long freeBytes(Path folder) throws IOException {
        return Preflight.writableAncestor(folder).toFile().getUsableSpace();
    }
}
