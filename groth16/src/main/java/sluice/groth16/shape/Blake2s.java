package sluice.groth16.shape;

import static java.lang.Integer.rotateRight;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * Unkeyed BLAKE2s-256 (RFC 7693) over what is put into a buffer. A large circuit hashes up to 100 GB, so the state of a
 * compression is kept in local variables, where libraries keep it in an array.
 */
final class Blake2s {
    private static final int BLOCK = 64;
    private static final int[] IV = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19
    };
    /** The order of the message words in each round, as hexadecimal digits from the left. */
    private static final long[] SIGMA = {
        0x0123456789abcdefL, 0xea489fd61c02b753L, 0xb8c052fdae367194L, 0x7931dcbe265a40f8L, 0x905724afe1bc683dL,
        0x2c6a0b834d75fe19L, 0xc51fed4a0763928bL, 0xdb7ec13950f4862aL, 0x6fe9b308c2d714a5L, 0xa2847615fb9e3cd0L
    };

    private final ByteBuffer pending = ByteBuffer.allocate(1 << 14);
    private final IntBuffer pendingWords =
            pending.duplicate().order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    private final int[] message = new int[16];
    private final int[] state = IV.clone();
    private long length;

    Blake2s() {
        state[0] ^= 0x01010020; // No key, no tree, 32 bytes out.
    }

    /** The big-endian buffer for the next bytes of the message, with room for so many, which may be up to 8 KiB. */
    ByteBuffer room(int bytes) {
        if (pending.remaining() < bytes) {
            drain();
        }
        return pending;
    }

    /** Ends the message. */
    byte[] digest() {
        drain();
        length += pending.position();
        Arrays.fill(pending.array(), pending.position(), BLOCK, (byte) 0);
        compress(0, -1);
        ByteBuffer digest = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
        digest.asIntBuffer().put(state);
        return digest.array();
    }

    /** Compresses all but the last block, which may turn out to be the message's last. */
    private void drain() {
        int offset = 0;
        for (; offset + BLOCK < pending.position(); offset += BLOCK) {
            length += BLOCK;
            compress(offset, 0);
        }
        pending.flip().position(offset).compact();
    }

    private void compress(int offset, int lastFlag) {
        int[] m = message;
        int[] h = state;
        pendingWords.get(offset / Integer.BYTES, m);
        int v0 = h[0];
        int v1 = h[1];
        int v2 = h[2];
        int v3 = h[3];
        int v4 = h[4];
        int v5 = h[5];
        int v6 = h[6];
        int v7 = h[7];
        int v8 = IV[0];
        int v9 = IV[1];
        int v10 = IV[2];
        int v11 = IV[3];
        int v12 = IV[4] ^ (int) length;
        int v13 = IV[5] ^ (int) (length >>> 32);
        int v14 = IV[6] ^ lastFlag;
        int v15 = IV[7];
        for (long order : SIGMA) {
            v0 = v0 + m[(int) (order >>> 60) & 15] + v4;
            v12 = rotateRight(v12 ^ v0, 16);
            v8 += v12;
            v4 = rotateRight(v4 ^ v8, 12);
            v0 = v0 + m[(int) (order >>> 56) & 15] + v4;
            v12 = rotateRight(v12 ^ v0, 8);
            v8 += v12;
            v4 = rotateRight(v4 ^ v8, 7);

            v1 = v1 + m[(int) (order >>> 52) & 15] + v5;
            v13 = rotateRight(v13 ^ v1, 16);
            v9 += v13;
            v5 = rotateRight(v5 ^ v9, 12);
            v1 = v1 + m[(int) (order >>> 48) & 15] + v5;
            v13 = rotateRight(v13 ^ v1, 8);
            v9 += v13;
            v5 = rotateRight(v5 ^ v9, 7);

            v2 = v2 + m[(int) (order >>> 44) & 15] + v6;
            v14 = rotateRight(v14 ^ v2, 16);
            v10 += v14;
            v6 = rotateRight(v6 ^ v10, 12);
            v2 = v2 + m[(int) (order >>> 40) & 15] + v6;
            v14 = rotateRight(v14 ^ v2, 8);
            v10 += v14;
            v6 = rotateRight(v6 ^ v10, 7);

            v3 = v3 + m[(int) (order >>> 36) & 15] + v7;
            v15 = rotateRight(v15 ^ v3, 16);
            v11 += v15;
            v7 = rotateRight(v7 ^ v11, 12);
            v3 = v3 + m[(int) (order >>> 32) & 15] + v7;
            v15 = rotateRight(v15 ^ v3, 8);
            v11 += v15;
            v7 = rotateRight(v7 ^ v11, 7);

            v0 = v0 + m[(int) (order >>> 28) & 15] + v5;
            v15 = rotateRight(v15 ^ v0, 16);
            v10 += v15;
            v5 = rotateRight(v5 ^ v10, 12);
            v0 = v0 + m[(int) (order >>> 24) & 15] + v5;
            v15 = rotateRight(v15 ^ v0, 8);
            v10 += v15;
            v5 = rotateRight(v5 ^ v10, 7);

            v1 = v1 + m[(int) (order >>> 20) & 15] + v6;
            v12 = rotateRight(v12 ^ v1, 16);
            v11 += v12;
            v6 = rotateRight(v6 ^ v11, 12);
            v1 = v1 + m[(int) (order >>> 16) & 15] + v6;
            v12 = rotateRight(v12 ^ v1, 8);
            v11 += v12;
            v6 = rotateRight(v6 ^ v11, 7);

            v2 = v2 + m[(int) (order >>> 12) & 15] + v7;
            v13 = rotateRight(v13 ^ v2, 16);
            v8 += v13;
            v7 = rotateRight(v7 ^ v8, 12);
            v2 = v2 + m[(int) (order >>> 8) & 15] + v7;
            v13 = rotateRight(v13 ^ v2, 8);
            v8 += v13;
            v7 = rotateRight(v7 ^ v8, 7);

            v3 = v3 + m[(int) (order >>> 4) & 15] + v4;
            v14 = rotateRight(v14 ^ v3, 16);
            v9 += v14;
            v4 = rotateRight(v4 ^ v9, 12);
            v3 = v3 + m[(int) order & 15] + v4;
            v14 = rotateRight(v14 ^ v3, 8);
            v9 += v14;
            v4 = rotateRight(v4 ^ v9, 7);
        }
        h[0] ^= v0 ^ v8;
        h[1] ^= v1 ^ v9;
        h[2] ^= v2 ^ v10;
        h[3] ^= v3 ^ v11;
        h[4] ^= v4 ^ v12;
        h[5] ^= v5 ^ v13;
        h[6] ^= v6 ^ v14;
        h[7] ^= v7 ^ v15;
    }
}
