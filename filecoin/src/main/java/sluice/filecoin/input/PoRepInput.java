package sluice.filecoin.input;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.groth16.field.Fr;

/** One partition of a PoRep. */
public record PoRepInput(
        CircuitId circuit, Fr replicaId, Fr commD, Fr commR, Fr commC, Fr commRLast, List<Challenge> challenges)
        implements PartitionInput {
    /**
     * A challenged node. Its own labels and its replica leaf are absent, since the circuit computes them.
     *
     * @param data its leaf in tree D
     * @param replicaPath its path in tree R
     * @param columnPath its path in tree C
     */
    public record Challenge(
            Opening data,
            List<Column> drgParents,
            List<Column> expanderParents,
            MerklePath replicaPath,
            MerklePath columnPath) {
        public long node() {
            return data.path().index();
        }
    }

    /** A node's labels, first layer first, and the path of their hash in tree C. */
    public record Column(List<Fr> labels, MerklePath path) {}
}
