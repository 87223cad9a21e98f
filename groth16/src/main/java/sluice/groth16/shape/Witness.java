package sluice.groth16.shape;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;

/**
 * One partition's variables, as a view of a buffer that someone else owns. The bytes hold no pointers, so they cross a
 * network or go to a device as they are.
 */
public record Witness(WitnessLayout layout, MemorySegment bytes) {
    /** The buffer may be longer than the layout needs; the view is cut to fit. */
    public Witness {
        bytes = bytes.asSlice(0, layout.bytes());
    }

    /** The inputs and then the full aux variables. */
    public MemorySegment scalars() {
        return bytes.asSlice(0, layout.bitmapOffset());
    }

    public MemorySegment bitmap() {
        return bytes.asSlice(layout.bitmapOffset());
    }

    public Fr input(int index) {
        return Fr.read(bytes, (long) index * Fr.BYTES);
    }

    /** The inputs after ONE, as a verifier takes them. */
    public List<Fr> publicInputs() {
        return IntStream.range(1, layout.inputs()).mapToObj(this::input).toList();
    }

    /** Whether this aux variable is a bit, and is 1. */
    public boolean bit(int aux) {
        return (bytes.get(ValueLayout.JAVA_BYTE, layout.bitmapOffset() + (aux >>> 3)) >> (aux & 7) & 1) != 0;
    }
}
