package sluice.filecoin.vanilla;

import sluice.filecoin.TreeShape;
import sluice.filecoin.input.MerklePath;
import sluice.groth16.field.Fr;

/** Gathers a path's levels, in any order. */
public final class PathBuilder {
    private final TreeShape shape;
    private final byte[] siblings;
    private long index;

    public PathBuilder(TreeShape shape) {
        this.shape = shape;
        this.siblings = new byte[shape.siblings() * Fr.BYTES];
    }

    /** Sets the bytes, which must be canonical, of one of a level's siblings. */
    public void sibling(int level, int sibling, byte[] element) {
        System.arraycopy(element, 0, siblings, (shape.siblingsBelow(level) + sibling) * Fr.BYTES, Fr.BYTES);
    }

    /** Sets where the path's own node goes among a level's siblings. */
    public void position(int level, int position) {
        index |= (long) position << (level * shape.levelBits());
    }

    public MerklePath build() {
        return new MerklePath(shape, index, siblings);
    }
}
