package sluice.gateway;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.actors.KeyIds;
import sluice.filecoin.CircuitId;
import sluice.groth16.SluiceException;
import sluice.groth16.params.VerifyingKey;

/** The verifying keys of a parameter folder, each read once. One that is missing is looked for again the next time. */
final class VerifyingKeys {
    /** @param id tells provers with the matching parameters from the others */
    record Key(VerifyingKey key, String id) {}

    /** A key is missing or damaged, which is no fault of the request. */
    static final class UnusableException extends SluiceException {
        private static final long serialVersionUID = 1L;

        private UnusableException(SluiceException cause) {
            super(String.valueOf(cause.getMessage()), cause);
        }
    }

    private final Path folder;
    private final Map<CircuitId, Key> keys = new ConcurrentHashMap<>();

    VerifyingKeys(Path folder) {
        this.folder = folder;
    }

    /** Reads without a lock, so that WindowPoSt's large key cannot hold up WinningPoSt's. */
    Key of(CircuitId circuit) {
        Key key = keys.get(circuit);
        if (key == null) {
            VerifyingKey read = read(circuit);
            key = new Key(read, KeyIds.of(read));
            keys.put(circuit, key);
        }
        return key;
    }

    private VerifyingKey read(CircuitId circuit) {
        try {
            return VerifyingKey.read(folder.resolve(circuit.verifyingKeyFile().name()));
        } catch (SluiceException e) {
            throw new UnusableException(e);
        }
    }
}
