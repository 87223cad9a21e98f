package sluice.app.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import sluice.app.cli.Advice;
import sluice.app.config.Settings;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.params.ParameterFolder;
import sluice.params.ParameterStore;

/** Checks of the files that are there. A node that proves needs both files of a circuit, and a mere gateway only the key. */
record ParameterChecks(Settings settings, ParameterStore store) {
    List<Finding> run() {
        boolean proves = settings.cluster().has(NodeRole.GPU);
        if (!proves && !settings.cluster().has(NodeRole.GATEWAY)) {
            return List.of();
        }
        ParameterFolder folder = store.folder();
        Set<String> allowed = settings.workers().gpu().circuits();
        List<CircuitId> present = proves ? folder.circuits(allowed) : folder.keyedCircuits(allowed);
        if (present.isEmpty()) {
            return List.of(Finding.fail(
                    "parameters",
                    "there are none that this user can read in " + folder.path()
                            + (allowed.isEmpty() ? "" : " for gpu.circuits"),
                    "set params.dir to Curio's folder, or run: " + Advice.fetch(folder, List.of())));
        }
        List<Finding> findings = new ArrayList<>();
        for (CircuitId circuit : present) {
            findings.add(Finding.of(circuit.toString(), Advice.fetch(folder, List.of(circuit)), () -> {
                var _ = proves ? store.proverKey(circuit) : store.key(circuit);
                return store.hasOfficialKey(circuit) ? "has the official key" : "has a test key";
            }));
        }
        List<CircuitId> keyless = new ArrayList<>(store.expected());
        keyless.removeAll(folder.keyedCircuits(Set.of()));
        if (!proves && !keyless.isEmpty()) {
            findings.add(Finding.warn(
                    "parameters",
                    "there are no keys for " + keyless + ", so their jobs would fail",
                    Advice.fetch(folder, keyless)));
        }
        return findings;
    }
}
