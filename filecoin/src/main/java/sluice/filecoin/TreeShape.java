package sluice.filecoin;

/**
 * The shape of a Merkle tree. Levels count from the leaves. Each takes {@code levelBits} bits of a leaf's index, and
 * the top one takes what is left: 31 bits in threes give the 8-8-2 tree of a 64 GiB sector.
 */
public record TreeShape(int indexBits, int levelBits) {
    public int levels() {
        return Math.ceilDiv(indexBits, levelBits);
    }

    public int arity(int level) {
        return 1 << Math.min(levelBits, indexBits - level * levelBits);
    }

    /** The index, within its level, of the node above the leaf. Level 0 gives the leaf itself. */
    public long ancestor(long leaf, int level) {
        return leaf >>> (level * levelBits);
    }

    /** Where the leaf's ancestor at this level stands among its siblings. */
    public int position(long leaf, int level) {
        return (int) (ancestor(leaf, level) & (arity(level) - 1));
    }

    /** How many siblings a path has below this level. */
    public int siblingsBelow(int level) {
        return level * ((1 << levelBits) - 1);
    }

    /** How many siblings a whole path has. */
    public int siblings() {
        int top = levels() - 1;
        return siblingsBelow(top) + arity(top) - 1;
    }
}
