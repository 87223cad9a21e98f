package sluice.filecoin.vanilla;

import static sluice.filecoin.CircuitId.DRG_PARENTS;
import static sluice.filecoin.CircuitId.LABEL_SLOTS;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import sluice.filecoin.hash.Sha254;
import sluice.groth16.field.Fr;

/**
 * What is hashed into a node's label in one layer.
 *
 * @param layer counted from 1
 * @param slots the parents' labels, repeated to fill all the slots
 */
public record Labeling(int layer, long node, List<Fr> slots) {
    /**
     * Takes this layer's labels from the DRG parents and, above the first layer, the previous layer's from the expander
     * parents.
     *
     * @param parentColumns the labels of each parent, in the graph's order
     */
    public static Labeling of(int layer, long node, List<List<Fr>> parentColumns) {
        int parents = layer == 1 ? DRG_PARENTS : parentColumns.size();
        List<Fr> slots = IntStream.range(0, LABEL_SLOTS)
                .map(slot -> slot % parents)
                .mapToObj(parent -> parentColumns.get(parent).get(parent < DRG_PARENTS ? layer - 1 : layer - 2))
                .toList();
        return new Labeling(layer, node, slots);
    }

    /** The hash of one block of replica id, layer and node, followed by the slots. */
    public Fr label(Fr replicaId) {
        ByteBuffer message = ByteBuffer.allocate((2 + slots.size()) * Fr.BYTES);
        message.put(replicaId.toBytes()).putInt(layer).putLong(node).position(2 * Fr.BYTES);
        slots.forEach(slot -> message.put(slot.toBytes()));
        return Sha254.hash(message.array());
    }
}
