package sluice.groth16.shape;

import static java.lang.Integer.rotateRight;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * Unkeyed BLAKE2s-256 (RFC 7693) over what is put into a buffer. A large circuit hashes tens of gigabytes, a few bytes at
 * a time, so they are encoded where they are compressed. Unrolling the rounds makes HotSpot's code slower.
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
    private final int[] work = new int[16];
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
        int[] v = work;
        pendingWords.get(offset / Integer.BYTES, message);
        System.arraycopy(state, 0, v, 0, 8);
        System.arraycopy(IV, 0, v, 8, 8);
        v[12] ^= (int) length;
        v[13] ^= (int) (length >>> 32);
        v[14] ^= lastFlag;
        for (long order : SIGMA) {
            mix(v, 0, 4, 8, 12, word(order, 0), word(order, 1));
            mix(v, 1, 5, 9, 13, word(order, 2), word(order, 3));
            mix(v, 2, 6, 10, 14, word(order, 4), word(order, 5));
            mix(v, 3, 7, 11, 15, word(order, 6), word(order, 7));
            mix(v, 0, 5, 10, 15, word(order, 8), word(order, 9));
            mix(v, 1, 6, 11, 12, word(order, 10), word(order, 11));
            mix(v, 2, 7, 8, 13, word(order, 12), word(order, 13));
            mix(v, 3, 4, 9, 14, word(order, 14), word(order, 15));
        }
        for (int i = 0; i < 8; i++) {
            state[i] ^= v[i] ^ v[i + 8];
        }
    }

    private int word(long order, int place) {
        return message[(int) (order >>> (60 - 4 * place)) & 15];
    }

    /** The RFC's function G. */
    private static void mix(int[] v, int i, int j, int k, int l, int x, int y) {
        int a = v[i] + x + v[j];
        int d = rotateRight(v[l] ^ a, 16);
        int c = v[k] + d;
        int b = rotateRight(v[j] ^ c, 12);
        a = a + y + b;
        d = rotateRight(d ^ a, 8);
        c += d;
        v[i] = a;
        v[j] = rotateRight(b ^ c, 7);
        v[k] = c;
        v[l] = d;
    }
}
