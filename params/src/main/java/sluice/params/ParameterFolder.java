package sluice.params;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.filecoin.ProofKind;
import sluice.groth16.params.GeneratedMarker;
import sluice.groth16.params.PreparedFile;

/** A folder of {@code .params} and {@code .vk} files under their official names. */
public record ParameterFolder(Path path) {
    public Path params(CircuitId circuit) {
        return resolve(circuit.paramsFile());
    }

    public Path key(CircuitId circuit) {
        return resolve(circuit.verifyingKeyFile());
    }

    public Path prepared(CircuitId circuit) {
        return PreparedFile.beside(params(circuit));
    }

    /** Whether a card proves it so much faster when prepared that an operator should be told. */
    public static boolean gainsFromPreparing(CircuitId circuit) {
        return circuit.kind() == ProofKind.POREP || circuit.kind() == ProofKind.SNAP;
    }

    /** The circuits that have a {@code .params} file here, of those allowed. An empty set allows all. */
    public List<CircuitId> circuits(Set<String> allowed) {
        return having(this::params, allowed);
    }

    /** The same for {@code .vk} files, which are all that a gateway without a device needs. */
    public List<CircuitId> keyedCircuits(Set<String> allowed) {
        return having(this::key, allowed);
    }

    private static List<CircuitId> having(Function<CircuitId, Path> file, Set<String> allowed) {
        return CircuitId.all().stream()
                .filter(circuit -> allowed.isEmpty() || allowed.contains(circuit.toString()))
                .filter(circuit -> Files.exists(file.apply(circuit)))
                .toList();
    }

    public Path resolve(OfficialFile file) {
        return path.resolve(file.name());
    }

    public Optional<Path> anyGeneratedFile() {
        return OfficialFile.all().stream()
                .map(this::resolve)
                .filter(file ->
                        Files.exists(file) && GeneratedMarker.seedOf(file).isPresent())
                .findFirst();
    }
}
