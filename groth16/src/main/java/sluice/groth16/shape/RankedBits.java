package sluice.groth16.shape;

import java.util.Arrays;
import java.util.BitSet;

/** A fixed set of indexes that tells, in constant time, how many of its members lie below an index. */
public final class RankedBits {
    private final long[] words;
    private final int[] membersBefore;

    /** Answers for the indexes from 0 to {@code size}, both included. */
    public RankedBits(BitSet members, int size) {
        words = Arrays.copyOf(members.toLongArray(), size / Long.SIZE + 1);
        membersBefore = new int[words.length];
        for (int word = 1; word < words.length; word++) {
            membersBefore[word] = membersBefore[word - 1] + Long.bitCount(words[word - 1]);
        }
    }

    public boolean contains(int index) {
        return (words[index >>> 6] >>> index & 1) != 0;
    }

    /** How many members are below the index. */
    public int rank(int index) {
        return membersBefore[index >>> 6] + Long.bitCount(words[index >>> 6] & ((1L << index) - 1));
    }
}
