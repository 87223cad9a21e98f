package sluice.filecoin.input;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.TreeShape;
import sluice.groth16.field.Fr;

/**
 * The siblings on the way from a leaf to the root. They are kept as bytes, since paths are nearly all of a request's
 * bulk and are copied more often than read.
 */
public final class MerklePath {
    private final TreeShape shape;
    private final long index;
    private final byte[] siblings;

    /** Takes over the array: every level's siblings from the leaf up, each a canonical field element. */
    public MerklePath(TreeShape shape, long index, byte[] siblings) {
        if (siblings.length != shape.siblings() * Fr.BYTES || index >>> shape.indexBits() != 0) {
            throw new IllegalArgumentException("the path does not fit " + shape);
        }
        this.shape = shape;
        this.index = index;
        this.siblings = siblings;
    }

    public TreeShape shape() {
        return shape;
    }

    /** The leaf's index. */
    public long index() {
        return index;
    }

    /** Where the path's own node goes among this level's siblings. */
    public int position(int level) {
        return shape.position(index, level);
    }

    /** The other children of this level's parent, from left to right, in a fresh list. */
    public List<Fr> siblings(int level) {
        MemorySegment source = MemorySegment.ofArray(siblings);
        int arity = shape.arity(level);
        List<Fr> result = new ArrayList<>(arity);
        for (int i = 0; i < arity - 1; i++) {
            result.add(Fr.read(source, ((long) shape.siblingsBelow(level) + i) * Fr.BYTES));
        }
        return result;
    }

    /** This level's siblings, in four words each, least significant first. */
    public long[] siblingWords(int level) {
        LongBuffer words = siblingBytes(level).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        long[] copy = new long[words.remaining()];
        words.get(copy);
        return copy;
    }

    /** All children of this level's parent, given the path's own node. */
    public List<Fr> children(int level, Fr own) {
        List<Fr> children = siblings(level);
        children.add(position(level), own);
        return children;
    }

    /** This level's siblings as bytes. */
    public ByteBuffer siblingBytes(int level) {
        return ByteBuffer.wrap(siblings, shape.siblingsBelow(level) * Fr.BYTES, (shape.arity(level) - 1) * Fr.BYTES)
                .asReadOnlyBuffer();
    }

    void writeTo(ByteBuffer out) {
        out.putInt((int) index).put(siblings);
    }

    static MerklePath read(ByteBuffer in, TreeShape shape) {
        long index = Integer.toUnsignedLong(in.getInt());
        byte[] siblings = new byte[shape.siblings() * Fr.BYTES];
        in.get(siblings);
        return new MerklePath(shape, index, siblings);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MerklePath that
                && index == that.index
                && shape.equals(that.shape)
                && Arrays.equals(siblings, that.siblings);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(index) ^ Arrays.hashCode(siblings);
    }

    @Override
    public String toString() {
        return "path of leaf " + index;
    }
}
