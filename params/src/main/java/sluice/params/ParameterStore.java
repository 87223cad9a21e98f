package sluice.params;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.filecoin.CircuitId;
import sluice.filecoin.SectorSize;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.VerifyingKey;
import sluice.params.CircuitFiles.KeyContent;

/**
 * The parameters now in force, in a folder whose files may come, go and change. A process has one. Any thread may call
 * it: a call costs a {@code stat} for each file unless that has changed, and one circuit never waits for another.
 * Whatever is wrong with a circuit's files is an {@link UnusableParametersException} that names the file.
 */
public final class ParameterStore {
    /** A key, with the id that tells the provers that have its parameters from the others. */
    public record Key(VerifyingKey key, String id) {}

    private final ParameterFolder folder;
    private final boolean allowTest;
    private final Set<CircuitId> notNeeded;
    private final Map<CircuitId, CircuitFiles> files;

    /** @param allowTest whether keys other than those of Filecoin's ceremony may be used */
    public ParameterStore(Path dir, boolean allowTest) {
        this(dir, allowTest, Set.of());
    }

    /** @param notNeeded circuits that are never {@linkplain #expected expected} */
    public ParameterStore(Path dir, boolean allowTest, Set<CircuitId> notNeeded) {
        this.folder = new ParameterFolder(dir);
        this.allowTest = allowTest;
        this.notNeeded = Set.copyOf(notNeeded);
        this.files = CircuitId.all().stream().collect(Collectors.toMap(id -> id, id -> new CircuitFiles(id, folder)));
    }

    public ParameterFolder folder() {
        return folder;
    }

    /** The key that the circuit's proofs must verify under. It needs only the {@code .vk} file. */
    public Key key(CircuitId circuit) {
        return allowed(circuit, filesOf(circuit).key());
    }

    /** As {@link #key}, for a prover: the {@code .params} file must be whole too, and made with that key. */
    public Key proverKey(CircuitId circuit) {
        return allowed(circuit, filesOf(circuit).pairedKey());
    }

    /** Refuses, in milliseconds, files that are missing, truncated or not made together. It allows any key. */
    public void requireWhole(CircuitId circuit) {
        var _ = filesOf(circuit).pairedKey();
    }

    /** Checks as {@link #proverKey} does. The caller closes the file. */
    public ParameterFile open(CircuitId circuit) {
        var _ = proverKey(circuit);
        return ParameterFile.open(folder.params(circuit));
    }

    /**
     * Whether the circuit's key is the one from Filecoin's ceremony. Every proof is checked against that key, so this
     * alone decides whether what Sluice returns will hold on chain. It takes milliseconds.
     */
    public boolean hasOfficialKey(CircuitId circuit) {
        return filesOf(circuit).key().official;
    }

    /**
     * The sector sizes that have parameters. Lotus and Curio fetch the keys of every size, so keys count only in a
     * folder that has no {@code .params} file at all.
     */
    public Set<SectorSize> sizes() {
        List<CircuitId> provable = folder.circuits(Set.of());
        return (provable.isEmpty() ? folder.keyedCircuits(Set.of()) : provable)
                .stream().map(CircuitId::size).collect(Collectors.toCollection(() -> EnumSet.noneOf(SectorSize.class)));
    }

    /** The circuits that this site should be able to prove: all four at each of its sizes, less those not needed. */
    public List<CircuitId> expected() {
        return expected(sizes());
    }

    /** The same for other sizes, as in a cluster whose parameters are elsewhere. */
    public List<CircuitId> expected(Set<SectorSize> sizes) {
        return CircuitId.all().stream()
                .filter(circuit -> sizes.contains(circuit.size()) && !notNeeded.contains(circuit))
                .toList();
    }

    /** Refuses a sound key that is not allowed, which is a mistake in the settings. Damage is left to its own circuit. */
    public void refuseTestKey(CircuitId circuit) {
        if (!allowTest && hasTestKey(circuit)) {
            throw notOfficial(circuit);
        }
    }

    private boolean hasTestKey(CircuitId circuit) {
        try {
            KeyContent content = filesOf(circuit).key();
            if (content.official) {
                return false;
            }
            var _ = content.parsed();
            return true;
        } catch (UnusableParametersException _) {
            return false;
        }
    }

    private Key allowed(CircuitId circuit, KeyContent content) {
        Key key = content.parsed();
        if (!allowTest && !content.official) {
            throw notOfficial(circuit);
        }
        return key;
    }

    private UnusableParametersException notOfficial(CircuitId circuit) {
        return new UnusableParametersException(("the parameters of %s are not Filecoin's official ones, so their proofs"
                        + " would fail on chain; for a test, pass --allow-test-params. The key is %s")
                .formatted(circuit, folder.key(circuit)));
    }

    private CircuitFiles filesOf(CircuitId circuit) {
        return requireNonNull(files.get(circuit));
    }
}
