package sluice.groth16.params;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import sluice.groth16.curve.Curve;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Shape;

/** Where a prepared file keeps what: a head, a point for each row, and a point for each variable. */
record PreparedLayout(int rows, int variables) {
    static final byte[] KIND = "sluice-prepared\n".getBytes(US_ASCII);
    static final int VERSION = 1;
    static final int HEAD_BYTES = KIND.length + 3 * Integer.BYTES + Curve.G1.pointBytes();

    static PreparedLayout of(Shape shape) {
        return new PreparedLayout(shape.constraints() + shape.inputs(), shape.inputs() + shape.aux());
    }

    /** The key's delta ties it to one parameter file: every contribution to a ceremony changes that point. */
    byte[] head(VerifyingKey key) {
        return ByteBuffer.allocate(HEAD_BYTES)
                .put(KIND)
                .putInt(VERSION)
                .putInt(rows)
                .putInt(variables)
                .put(Arrays.copyOfRange(key.bytes(), VerifyingKey.DELTA_G1, VerifyingKey.DELTA_G2))
                .array();
    }

    /** For the two sections that it replaces. */
    long offsetOf(Section section, long point) {
        return HEAD_BYTES + ((section == Section.H ? 0 : rows) + point) * Curve.G1.pointBytes();
    }

    long bytes() {
        return offsetOf(Section.L, variables);
    }
}
