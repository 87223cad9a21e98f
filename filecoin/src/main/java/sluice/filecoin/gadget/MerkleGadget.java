package sluice.filecoin.gadget;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import sluice.filecoin.hash.PoseidonTrace;
import sluice.filecoin.input.MerklePath;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;

/** Shows that a leaf is in a Merkle tree. */
public final class MerkleGadget {
    /** For tree D. */
    public static final MerkleGadget SHA256 = new MerkleGadget(Sha256Gadget::hash);

    private final BiFunction<ConstraintSystem, List<Num>, Num> hash;

    private MerkleGadget(BiFunction<ConstraintSystem, List<Num>, Num> hash) {
        this.hash = hash;
    }

    /** For trees C and R, and for one thread. Paths meet near the root, so it computes each node's variables once. */
    public static MerkleGadget poseidon() {
        Map<List<Fr>, PoseidonTrace> known = new HashMap<>();
        return new MerkleGadget((cs, children) -> PoseidonGadget.hash(cs, children, known));
    }

    /** Allocates the path level by level, index bits before siblings, and adds the leaf's index as a public input. */
    public void openAtPublicIndex(ConstraintSystem cs, Num leaf, MerklePath path, Num root) {
        List<Bit> index = new ArrayList<>();
        Num node = leaf;
        for (int level = 0; level < path.shape().levels(); level++) {
            int bits = Integer.numberOfTrailingZeros(path.shape().arity(level));
            List<Bit> position = Bits.allocate(cs, path.position(level), bits);
            index.addAll(position);
            node = parent(cs, node, allocateSiblings(cs, path, level), position);
        }
        Bits.publish(cs, index);
        node.constrainEqual(cs, root);
    }

    /** Opens a leaf at an index that the circuit has derived, given each level's siblings from the leaf up. */
    public void open(ConstraintSystem cs, Num leaf, List<Bit> index, List<List<Num>> path, Num root) {
        Num node = leaf;
        int used = 0;
        for (List<Num> siblings : path) {
            int bits = Integer.numberOfTrailingZeros(siblings.size() + 1);
            node = parent(cs, node, siblings, index.subList(used, used + bits));
            used += bits;
        }
        node.constrainEqual(cs, root);
    }

    /** Allocates the siblings of some levels of a path, for {@link #open}. */
    public static List<List<Num>> allocateLevels(ConstraintSystem cs, MerklePath path, int from, int to) {
        List<List<Num>> levels = new ArrayList<>();
        for (int level = from; level < to; level++) {
            levels.add(allocateSiblings(cs, path, level));
        }
        return levels;
    }

    /** The root of the whole binary tree over the leaves, hashed a level at a time. */
    public Num binaryRoot(ConstraintSystem cs, List<Num> leaves) {
        List<Num> level = leaves;
        while (level.size() > 1) {
            List<Num> parents = new ArrayList<>();
            for (int i = 0; i < level.size(); i += 2) {
                parents.add(hash.apply(cs, level.subList(i, i + 2)));
            }
            level = parents;
        }
        return level.getFirst();
    }

    /** A partial witness computes nothing from them, so their bytes are only copied. */
    private static List<Num> allocateSiblings(ConstraintSystem cs, MerklePath path, int level) {
        if (!cs.isPartial()) {
            return Num.allocate(cs, path.siblings(level));
        }
        int first = cs.scalars(path.siblingWords(level));
        Num[] siblings = new Num[path.shape().arity(level) - 1];
        Arrays.setAll(siblings, i -> new Num(first + i, Fr.ZERO));
        return Arrays.asList(siblings);
    }

    private Num parent(ConstraintSystem cs, Num node, List<Num> siblings, List<Bit> position) {
        return hash.apply(cs, Selection.insert(cs, node, siblings, position));
    }
}
