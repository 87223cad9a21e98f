package sluice.filecoin.vanilla;

import sluice.filecoin.input.MerklePath;
import sluice.filecoin.input.Opening;
import sluice.groth16.field.Fr;

/** The claim that a leaf lies under a root. */
public record MerkleProof(Fr root, Fr leaf, MerklePath path) {
    public Opening opening() {
        return new Opening(leaf, path);
    }
}
