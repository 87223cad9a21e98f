package sluice.gpu.cuda.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SubsetTest {
    private final Random random = new Random(1);

    @Test
    void itsOperationsAgreeWithThoseOnSingleBits() {
        for (int round = 0; round < 300; round++) {
            int size = random.nextBoolean() ? Long.SIZE * random.nextInt(6) : random.nextInt(400);
            int headSize = random.nextInt(130);
            BitSet values = runs(size);
            BitSet where = runs(size);
            BitSet head = runs(headSize);
            var packed = (BitSet) head.clone();
            int at = headSize;
            for (int place : where.stream().toArray()) {
                packed.set(at++, values.get(place));
            }
            var own = new Subset(values, size);

            assertHolds(own.among(new Subset(where, size), new Subset(head, headSize)), packed, at);
            values.andNot(where);
            assertHolds(own.without(new Subset(where, size)), values, size);
            values.set(0, size);
            assertHolds(Subset.all(size), values, size);
        }
    }

    /** Runs of any length, so that words are full, empty and mixed. */
    private BitSet runs(int size) {
        var bits = new BitSet();
        for (int from = 0; from < size; ) {
            int to = Math.min(size, from + 1 + random.nextInt(random.nextBoolean() ? 3 : 150));
            bits.set(from, to, random.nextBoolean());
            from = to;
        }
        return bits;
    }

    private static void assertHolds(Subset subset, BitSet members, int size) {
        MemorySegment table = Arena.ofAuto().allocate(Subset.tableBytes(size), Integer.BYTES);
        subset.writeTable(table);
        int[] wordsAndRanks = table.toArray(ValueLayout.JAVA_INT);
        var found = new BitSet();
        for (int i = 0; i < wordsAndRanks.length / 2 * Integer.SIZE; i++) {
            found.set(i, (wordsAndRanks[i / Integer.SIZE * 2] >>> i & 1) != 0);
        }
        assertThat(found).isEqualTo(members);
        assertThat(subset.size()).isEqualTo(size);
        assertThat(subset.members()).isEqualTo(members.cardinality());
    }
}
