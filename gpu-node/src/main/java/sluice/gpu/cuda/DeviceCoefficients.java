package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Shape;

/** A shape's coefficients as rows.cuh takes them. Its table starts with 1, by which the kernels do not multiply. */
final class DeviceCoefficients {
    /** In place of the value of a coefficient that is not small. */
    static final int LARGE = Integer.MIN_VALUE;

    /** The index of a 1 that the shape need not have. */
    static final int UNIT = -1;

    private final List<Fr> values;
    private final int[] small;

    DeviceCoefficients(Shape shape) {
        this.values =
                Stream.concat(Stream.of(Fr.ONE), shape.coefficients().stream()).toList();
        this.small = values.stream().mapToInt(DeviceCoefficients::smallValue).toArray();
    }

    long table(Region tables) {
        return tables.table(2L * Fr.BYTES * values.size(), this::write);
    }

    /** Its value, if that has at most 8 bits and a sign, or else {@link #LARGE}. */
    int small(int index) {
        return small[index + 1];
    }

    /** Its place in the table. */
    int place(int index) {
        return small(index) == 1 ? 0 : index + 1;
    }

    private void write(MemorySegment table) {
        long at = 0;
        for (Fr coefficient : values) {
            coefficient.write(table, at);
            coefficient.writeMontgomery(table, at + Fr.BYTES);
            at += 2 * Fr.BYTES;
        }
    }

    private static int smallValue(Fr coefficient) {
        BigInteger value = coefficient.toBigInteger();
        BigInteger size = value.min(Fr.MODULUS.subtract(value));
        if (size.bitLength() > Byte.SIZE) {
            return LARGE;
        }
        return size.equals(value) ? size.intValue() : -size.intValue();
    }
}
