package sluice.filecoin.statement;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The byte order of nearly every number that goes into or comes out of a hash here. */
final class LittleEndian {
    private LittleEndian() {}

    static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The value, cut or padded with zeros to the length. */
    static byte[] bytes(long value, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < Math.min(length, Long.BYTES); i++) {
            bytes[i] = (byte) (value >>> (8 * i));
        }
        return bytes;
    }

    /** The bytes as one unsigned number, modulo a number below 2^55. */
    static long remainder(byte[] bytes, long modulus) {
        long remainder = 0;
        for (int i = bytes.length - 1; i >= 0; i--) {
            remainder = (remainder << 8 | Byte.toUnsignedLong(bytes[i])) % modulus;
        }
        return remainder;
    }
}
