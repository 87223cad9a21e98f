package sluice.groth16.shape;

import sluice.groth16.field.Fr;

/**
 * Where a compact witness keeps its values. In order:
 *
 * <ol>
 *   <li>the inputs, ONE first, then the aux variables that are full field elements, in the circuit's order, each as 32
 *       canonical little-endian bytes;
 *   <li>a bitmap in little-endian 64-bit words, in which bit j is aux variable j if that is a bit, and otherwise 0.
 * </ol>
 *
 * <p>A partial witness has, and counts, only the aux scalars that no {@link Derivation} gives.
 */
public record WitnessLayout(int inputs, int aux, int scalarAux) {
    public long scalars() {
        return (long) inputs + scalarAux;
    }

    public long bitmapOffset() {
        return scalars() * Fr.BYTES;
    }

    public long bitmapBytes() {
        return Math.ceilDiv(aux, Long.SIZE) * (long) Long.BYTES;
    }

    public long bytes() {
        return bitmapOffset() + bitmapBytes();
    }
}
