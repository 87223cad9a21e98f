package sluice.filecoin.vanilla;

import java.util.List;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.statement.Bytes32;
import sluice.groth16.field.Fr;

/** The output of commit phase 1: a sealed sector's public data and its vanilla proofs, by partition and challenge. */
public record SealOutput(
        RegisteredProof proof,
        List<List<Challenge>> partitions,
        Fr commR,
        Fr commD,
        Fr replicaId,
        Bytes32 seed,
        Bytes32 ticket) {

    /** A node in trees D and R, and its own and its parents' columns in tree C. */
    public record Challenge(
            MerkleProof data, MerkleProof replica, Columns columns, List<Labeling> labelings, Labeling encoding) {}

    /** The challenged node's column, and its parents' in the graph's order. */
    public record Columns(Column own, List<Column> drgParents, List<Column> expanderParents) {}

    /** A node's label in every layer, and the proof that their hash is in tree C. */
    public record Column(List<Fr> labels, MerkleProof inclusion) {}
}
