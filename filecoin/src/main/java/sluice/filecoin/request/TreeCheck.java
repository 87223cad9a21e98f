package sluice.filecoin.request;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.hash.Sha254;
import sluice.filecoin.vanilla.MerkleProof;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/** Checks Merkle proofs against one root. Threads may share it. */
final class TreeCheck {
    private final String rootName;
    private final Fr root;
    private final Function<List<Fr>, Fr> hash;

    private TreeCheck(String rootName, Fr root, Function<List<Fr>, Fr> hash) {
        this.rootName = rootName;
        this.root = root;
        this.hash = hash;
    }

    static TreeCheck sha(String rootName, Fr root) {
        return new TreeCheck(rootName, root, Sha254::hash);
    }

    /** Paths meet near the root, so each node's hash is remembered. That halves the work of a 32 GiB PoRep. */
    static TreeCheck poseidon(String rootName, Fr root) {
        Map<List<Fr>, Fr> known = new ConcurrentHashMap<>();
        return new TreeCheck(rootName, root, children -> known.computeIfAbsent(children, Poseidon::hash));
    }

    Fr root() {
        return root;
    }

    /** Throws unless the proof leads from the leaf at this index to the root. The subject starts the message. */
    void require(String subject, MerkleProof proof, long index) {
        if (proof.path().index() != index) {
            throw new SluiceException(subject + " opens leaf " + proof.path().index() + " instead of " + index);
        }
        require(subject, proof);
    }

    /** The same for whichever leaf the proof opens. */
    void require(String subject, MerkleProof proof) {
        if (!holds(proof)) {
            throw new SluiceException(subject + " does not lead to " + rootName);
        }
    }

    boolean holds(MerkleProof proof) {
        return proof.root().equals(root)
                && node(proof, proof.path().shape().levels()).equals(root);
    }

    /** The node that the proof gives at a level above its leaf. */
    Fr node(MerkleProof proof, int height) {
        Fr node = proof.leaf();
        for (int level = 0; level < height; level++) {
            node = hash.apply(proof.path().children(level, node));
        }
        return node;
    }
}
