package sluice.gpu.cuda.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Some of the integers below a size. Mostly they are the variables that have a base, which lie in the same order. */
public final class Subset {
    private final long[] words;
    private final int size;
    private final int members;

    /** A range of variables and the range of bases that they have. */
    public record Chunk(int firstVariable, int variables, int firstBase, int bases) {}

    public Subset(BitSet members, int size) {
        this(Arrays.copyOf(members.toLongArray(), size / Long.SIZE + 1), size);
    }

    private Subset(long[] words, int size) {
        int count = 0;
        for (long word : words) {
            count += Long.bitCount(word);
        }
        this.words = words;
        this.size = size;
        this.members = count;
    }

    public static Subset all(int size) {
        long[] words = new long[size / Long.SIZE + 1];
        Arrays.fill(words, -1);
        words[words.length - 1] = ~(-1L << size);
        return new Subset(words, size);
    }

    /** The members of a head, and after all its places a place for each member of {@code where}: a member if it is one here. */
    public Subset among(Subset where, Subset head) {
        int places = head.size + where.members;
        long[] target = Arrays.copyOf(head.words, places / Long.SIZE + 1);
        int at = head.size;
        for (int i = 0; i < words.length; i++) {
            long mask = where.words[i];
            long bits = words[i] & mask;
            if (bits != 0) {
                // Compressing is slow until it has been compiled, and most masks are full.
                bits = mask == -1 ? bits : Long.compress(bits, mask);
                target[at / Long.SIZE] |= bits << at;
                target[Math.min(at / Long.SIZE + 1, target.length - 1)] |= bits >>> 1 >>> ~at;
            }
            at += Long.bitCount(mask);
        }
        return new Subset(target, places);
    }

    public Subset without(Subset other) {
        long[] rest = new long[words.length];
        Arrays.setAll(rest, i -> words[i] & ~other.words[i]);
        return new Subset(rest, size);
    }

    public int size() {
        return size;
    }

    public int members() {
        return members;
    }

    /** How many members lie in a range that starts at a multiple of 64, and ends at one or at the size. */
    public int membersIn(int from, int to) {
        return Arrays.stream(words, from / Long.SIZE, Math.ceilDiv(to, Long.SIZE))
                .mapToInt(Long::bitCount)
                .sum();
    }

    /** Covers every member with chunks of about equal numbers, none empty and none above a limit of at least 64. */
    List<Chunk> chunks(int most) {
        int even = Math.ceilDiv(members, Math.max(1, Math.ceilDiv(members, most)));
        List<Chunk> chunks = new ArrayList<>();
        for (int word = 0, firstBase = 0; firstBase < members; ) {
            int first = word * Long.SIZE;
            int bases = 0;
            while (word < words.length && bases < even && bases + Long.bitCount(words[word]) <= most) {
                bases += Long.bitCount(words[word++]);
            }
            chunks.add(new Chunk(first, Math.min(size, word * Long.SIZE) - first, firstBase, bases));
            firstBase += bases;
        }
        return chunks;
    }

    /** The table that subset.cuh reads. */
    public long table(Region region) {
        return region.table(tableBytes(size), this::writeTable);
    }

    public static long tableBytes(int size) {
        return 4L * Integer.BYTES * (size / Long.SIZE + 1);
    }

    public void writeTable(MemorySegment table) {
        int earlier = 0;
        for (int half = 0; half < 2 * words.length; half++) {
            int bits = (int) (words[half / 2] >>> (half % 2 * Integer.SIZE));
            table.setAtIndex(JAVA_INT, 2L * half, bits);
            table.setAtIndex(JAVA_INT, 2L * half + 1, earlier);
            earlier += Integer.bitCount(bits);
        }
    }
}
