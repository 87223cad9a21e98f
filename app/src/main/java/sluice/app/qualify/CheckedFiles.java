package sluice.app.qualify;

import java.io.IOException;
import java.util.List;
import sluice.app.cli.Advice;
import sluice.app.cli.Failures;
import sluice.app.cli.Progress;
import sluice.app.config.Settings;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.groth16.SluiceException;
import sluice.params.Digests;
import sluice.params.Inventory;
import sluice.params.Inventory.State;
import sluice.params.ParameterStore;

/**
 * How a circuit's two files stand, taken together.
 *
 * @param problem why they cannot be used, with what to do about it; empty if they can
 */
record CheckedFiles(CircuitId circuit, State state, String problem) {
    /** Reads each file whose digest is not remembered. */
    static CheckedFiles of(CircuitId circuit, Settings settings, Progress progress) {
        ParameterStore store = settings.params().newStore();
        var inventory = new Inventory(store.folder(), new Digests(settings.cacheDir()));
        String fetch = "; to get the official files, run: " + Advice.fetch(store.folder(), List.of(circuit));
        try {
            State state = State.OFFICIAL;
            for (OfficialFile file : List.of(circuit.verifyingKeyFile(), circuit.paramsFile())) {
                State own = inventory.check(file, false, progress);
                if (own == State.MISSING || own == State.WRONG) {
                    String fault = own == State.MISSING ? " is missing" : " does not have the official digest";
                    return new CheckedFiles(circuit, own, store.folder().resolve(file) + fault + fetch);
                }
                state = own == State.TEST ? own : state;
            }
            store.requireWhole(circuit);
            return new CheckedFiles(circuit, state, "");
        } catch (SluiceException e) {
            return new CheckedFiles(circuit, State.WRONG, e.getMessage() + fetch);
        } catch (IOException e) {
            return new CheckedFiles(circuit, State.UNCHECKED, Failures.describe(e));
        }
    }

    boolean usable() {
        return problem.isEmpty();
    }
}
