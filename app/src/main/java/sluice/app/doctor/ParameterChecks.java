package sluice.app.doctor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.app.cli.RequestOptions;
import sluice.app.config.Settings;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.params.ParameterFolder;

/** Checks of the parameter folder. A node that proves needs both files of a circuit, and a mere gateway only the key. */
final class ParameterChecks {
    private final Settings settings;
    private final ParameterFolder folder;
    private final Set<String> allowed;
    private final boolean proves;
    private final List<CircuitId> usable = new ArrayList<>();

    ParameterChecks(Settings settings) {
        this.settings = settings;
        this.folder = new ParameterFolder(settings.params().dir());
        this.allowed = settings.workers().gpu().circuits();
        this.proves = settings.cluster().has(NodeRole.GPU);
    }

    List<Finding> run() {
        if (!proves && !settings.cluster().has(NodeRole.GATEWAY)) {
            return List.of();
        }
        List<CircuitId> present = proves ? folder.circuits(allowed) : folder.keyedCircuits(allowed);
        if (present.isEmpty()) {
            return List.of(Finding.fail(
                    "parameters",
                    "there are none that this user can read in " + folder.path()
                            + (allowed.isEmpty() ? "" : " for gpu.circuits"),
                    "set params.dir to Curio's folder, or run: " + fetch("--sector-size 32GiB")));
        }
        List<Finding> findings = new ArrayList<>();
        for (CircuitId circuit : present) {
            findings.add(Finding.of(circuit.toString(), fetch("--circuit " + circuit), () -> check(circuit)));
        }
        // In a cluster, other nodes may have the rest.
        String lacking = proves && settings.cluster().bind().isEmpty() ? lacking(present) : "";
        if (!lacking.isEmpty()) {
            findings.add(Finding.warn(
                    "parameters",
                    "there are none for " + lacking + ", and Curio sends every kind of proof",
                    fetch("--circuit " + lacking)));
        }
        return findings;
    }

    /** The circuits that passed. */
    List<CircuitId> usable() {
        return usable;
    }

    private String check(CircuitId circuit) throws IOException {
        if (proves) {
            folder.requireUsable(circuit);
        }
        if (!settings.params().allowTest()) {
            folder.requireOfficial(circuit);
        }
        usable.add(circuit);
        return folder.hasOfficialKey(circuit) ? "has the official key" : "has a test key";
    }

    /** The other kinds of proof, at each size in use on the network that has some. */
    private String lacking(List<CircuitId> present) {
        return CircuitId.all().stream()
                .filter(circuit -> circuit.size().isProduction() && !present.contains(circuit))
                .filter(circuit -> present.stream().anyMatch(other -> other.size() == circuit.size()))
                .map(CircuitId::toString)
                .filter(circuit -> allowed.isEmpty() || allowed.contains(circuit))
                .collect(Collectors.joining(","));
    }

    private String fetch(String selection) {
        return "sluice params fetch " + selection + " --dir "
                + RequestOptions.quoted(folder.path().toString());
    }
}
