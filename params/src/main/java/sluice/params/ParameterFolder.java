package sluice.params;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.filecoin.ProofKind;
import sluice.groth16.SluiceException;
import sluice.groth16.params.GeneratedMarker;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PreparedFile;

/** A folder of {@code .params} and {@code .vk} files under their official names. */
public record ParameterFolder(Path path) {
    /** Larger than any circuit's verifying key. */
    private static final int KEY_LIMIT = 8 << 20;

    public Path params(CircuitId circuit) {
        return resolve(circuit.paramsFile());
    }

    public Path key(CircuitId circuit) {
        return resolve(circuit.verifyingKeyFile());
    }

    public Path prepared(CircuitId circuit) {
        return PreparedFile.beside(params(circuit));
    }

    /** The PoSt circuits have hardly a row that is zero. */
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

    public void requirePresent(CircuitId circuit) {
        require(circuit, params(circuit));
        require(circuit, key(circuit));
    }

    private static void require(CircuitId circuit, Path file) {
        if (!Files.exists(file)) {
            throw new SluiceException(
                    "%s needs %s, which is missing: see 'sluice params --help'".formatted(circuit, file));
        }
    }

    /** Refuses, in milliseconds, files that are missing, truncated, or not made together. */
    public void requireUsable(CircuitId circuit) throws IOException {
        requirePresent(circuit);
        ParameterFile.open(params(circuit)).close();
        byte[] key = head(key(circuit), KEY_LIMIT);
        if (!Arrays.equals(key, head(params(circuit), key.length))) {
            throw new SluiceException(
                    "the verifying key %s does not belong to the parameter file beside it".formatted(key(circuit)));
        }
    }

    /**
     * Whether the circuit's verifying key is the one from Filecoin's ceremony. Every proof is checked against that key,
     * so this alone decides whether what Sluice returns will hold on chain.
     */
    public boolean hasOfficialKey(CircuitId circuit) throws IOException {
        return Files.exists(key(circuit))
                && Digests.of(head(key(circuit), KEY_LIMIT))
                        .equals(circuit.verifyingKeyFile().digest());
    }

    public void requireOfficial(CircuitId circuit) throws IOException {
        require(circuit, key(circuit));
        if (!hasOfficialKey(circuit)) {
            throw new SluiceException(("the parameters of %s in %s are not Filecoin's official ones, so their proofs"
                            + " would fail on chain; for a test, pass --allow-test-params")
                    .formatted(circuit, path));
        }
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

    private static byte[] head(Path file, int bytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(bytes);
        }
    }
}
