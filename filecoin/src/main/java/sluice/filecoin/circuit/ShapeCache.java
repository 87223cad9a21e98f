package sluice.filecoin.circuit;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.CircuitId;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.ShapeFile;

/**
 * Circuits' shapes, recorded once, stored in a folder and kept in memory. Threads and processes may share the folder,
 * and a thread that waits for one circuit never holds up another's.
 */
public final class ShapeCache {
    /** Raise this with any change to what is recorded, such as the split into templates or the order of imports. */
    private static final int STRUCTURE_VERSION = 1;

    private final Path folder;
    private final Map<CircuitId, Slot> slots = new ConcurrentHashMap<>();

    /** The folder is made when it is first needed. If it cannot be written, shapes are only kept in memory. */
    public ShapeCache(Path folder) {
        this.folder = folder;
    }

    /** The shape in memory, or else the stored one, or else a new recording. */
    public Shape get(CircuitId circuit) {
        return slots.computeIfAbsent(circuit, Slot::new).shape();
    }

    /** As {@link #get}, but a shape that was not in memory does not stay there. The largest take 400 MB. */
    public Shape withoutKeeping(CircuitId circuit) {
        return slots.computeIfAbsent(circuit, Slot::new).peek();
    }

    private final class Slot {
        private final CircuitId circuit;
        private @Nullable Shape shape;

        Slot(CircuitId circuit) {
            this.circuit = circuit;
        }

        synchronized Shape shape() {
            shape = peek();
            return shape;
        }

        synchronized Shape peek() {
            String key = circuit + "-v" + STRUCTURE_VERSION;
            return shape != null
                    ? shape
                    : Circuits.forWitnessesOf(
                            circuit,
                            ShapeFile.cached(folder.resolve(key + ".shape"), key, () -> Circuits.shape(circuit)));
        }
    }
}
