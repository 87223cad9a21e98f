package sluice.groth16.synthesis;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Witness;

/**
 * Writes the values of one stretch of a circuit into a witness, or only counts them.
 *
 * <p>Neighbouring stretches share bitmap words, and are written by different threads. So a word is stored only by the
 * writer that reaches its last bit, and the bits that a writer leaves in an unfinished word are added by {@link
 * #mergeTail} once all writers have ended.
 */
final class WitnessWriter implements ConstraintSystem {
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final @Nullable MemorySegment target;
    private final long scalarAuxOffset;
    private final long bitmapOffset;
    private final boolean partial;
    private int inputs;
    private int aux;
    private int scalarAux;
    /** The bits so far of the bitmap word that the next aux variable falls in. */
    private long tail;

    private WitnessWriter(
            Extent start, boolean partial, @Nullable MemorySegment target, long scalarAuxOffset, long bitmapOffset) {
        this.partial = partial;
        this.target = target;
        this.scalarAuxOffset = scalarAuxOffset;
        this.bitmapOffset = bitmapOffset;
        inputs = start.inputs();
        aux = start.aux();
        scalarAux = start.scalarAux();
    }

    static WitnessWriter counting(Extent start, boolean partial) {
        return new WitnessWriter(start, partial, null, 0, 0);
    }

    static WitnessWriter into(Witness witness, Extent start, boolean partial) {
        long scalarAuxOffset = (long) witness.layout().inputs() * Fr.BYTES;
        return new WitnessWriter(
                start,
                partial,
                witness.bytes(),
                scalarAuxOffset,
                witness.layout().bitmapOffset());
    }

    /** Writes what no writer does: the input ONE, and zero in the bitmap's last word, which may stay unfinished. */
    static void prepare(Witness witness) {
        Fr.ONE.write(witness.bytes(), 0);
        if (witness.layout().aux() > 0) {
            witness.bytes().set(WORD, witness.layout().bytes() - Long.BYTES, 0);
        }
    }

    @Override
    public int input(Fr value) {
        if (target != null) {
            value.write(target, (long) inputs * Fr.BYTES);
        }
        return ~inputs++;
    }

    @Override
    public int scalar(Fr value) {
        if (target != null) {
            value.write(target, nextScalarOffset());
        }
        scalarAux++;
        return bits(0, 1);
    }

    @Override
    public int scalars(long[] words) {
        if (target != null) {
            MemorySegment.copy(words, 0, target, WORD, nextScalarOffset(), words.length);
        }
        int count = words.length * Long.BYTES / Fr.BYTES;
        scalarAux += count;
        return leaveOut(count);
    }

    @Override
    public boolean isPartial() {
        return partial;
    }

    @Override
    public int leaveOut(int count) {
        int first = aux;
        for (int left = count; left > 0; left -= Long.SIZE) {
            bits(0, Math.min(left, Long.SIZE));
        }
        return first;
    }

    @Override
    public int bits(long values, int count) {
        int first = aux;
        int used = first & (Long.SIZE - 1);
        long fresh = count == Long.SIZE ? values : values & ((1L << count) - 1);
        tail |= fresh << used;
        if (used + count >= Long.SIZE) {
            if (target != null) {
                target.set(WORD, tailOffset(), tail);
            }
            // Two shifts, because Java takes a shift by 64 as a shift by 0.
            tail = fresh >>> 1 >>> (Long.SIZE - 1 - used);
        }
        aux = first + count;
        return first;
    }

    @Override
    public void constrain(Consumer<RowSink> action) {}

    @Override
    public boolean isRecording() {
        return false;
    }

    Extent position() {
        return new Extent(inputs, aux, scalarAux);
    }

    void mergeTail() {
        if (target != null && tail != 0) {
            target.set(WORD, tailOffset(), target.get(WORD, tailOffset()) | tail);
        }
    }

    private long nextScalarOffset() {
        return scalarAuxOffset + (long) scalarAux * Fr.BYTES;
    }

    private long tailOffset() {
        return bitmapOffset + (long) (aux >>> 6) * Long.BYTES;
    }
}
