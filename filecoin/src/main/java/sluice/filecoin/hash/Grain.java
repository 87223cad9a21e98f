package sluice.filecoin.hash;

import java.math.BigInteger;
import sluice.groth16.field.Fr;

/** The self-shrinking Grain register that draws Poseidon's round constants (the Poseidon paper, appendix F). */
final class Grain {
    private static final int LENGTH = 80;

    private final boolean[] ring = new boolean[LENGTH];
    private int head;

    Grain(int width, int fullRounds, int partialRounds) {
        load(1, 2); // A prime field.
        load(1, 4); // The S-box code that Filecoin's instances were made with.
        load(Fr.BITS, 12);
        load(width, 12);
        load(fullRounds, 10);
        load(partialRounds, 10);
        load(-1, 30);
        for (int i = 0; i < 2 * LENGTH; i++) {
            step();
        }
    }

    /** The next 255-bit draw, most significant bit first, that is below the modulus. */
    Fr nextElement() {
        while (true) {
            byte[] bigEndian = new byte[Fr.BYTES];
            for (int bit = Fr.BITS - 1; bit >= 0; bit--) {
                bigEndian[Fr.BYTES - 1 - bit / 8] |= (byte) (nextBit() ? 1 << bit % 8 : 0);
            }
            BigInteger value = new BigInteger(1, bigEndian);
            if (value.compareTo(Fr.MODULUS) < 0) {
                return Fr.of(value);
            }
        }
    }

    /** Bits come in pairs, and the first says whether the second counts. */
    private boolean nextBit() {
        while (!step()) {
            step();
        }
        return step();
    }

    private boolean step() {
        boolean bit = tap(0) ^ tap(13) ^ tap(23) ^ tap(38) ^ tap(51) ^ tap(62);
        push(bit);
        return bit;
    }

    private boolean tap(int offset) {
        return ring[(head + offset) % LENGTH];
    }

    private void load(int value, int bits) {
        for (int bit = bits - 1; bit >= 0; bit--) {
            push((value >> bit & 1) != 0);
        }
    }

    private void push(boolean bit) {
        ring[head] = bit;
        head = (head + 1) % LENGTH;
    }
}
