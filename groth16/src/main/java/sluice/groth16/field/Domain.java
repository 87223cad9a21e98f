package sluice.groth16.field;

import java.math.BigInteger;

/** The 2^log roots of unity, at which a circuit's rows sit: row i at {@code root()} to the power i. */
public record Domain(int log) {
    /** It generates the field's multiplicative group, so it is in no domain and shifts each to a disjoint coset. */
    public static final Fr GENERATOR = Fr.of(7);

    private static final int LARGEST_LOG = 32;
    private static final Fr LARGEST_ROOT =
            Fr.of(BigInteger.valueOf(7).modPow(Fr.MODULUS.shiftRight(LARGEST_LOG), Fr.MODULUS));

    public long size() {
        return 1L << log;
    }

    /** bellperson's choice of primitive root. */
    public Fr root() {
        return LARGEST_ROOT.pow(1L << (LARGEST_LOG - log));
    }

    /** x^size - 1, the polynomial that is zero on the whole domain. */
    public Fr vanishingAt(Fr x) {
        return x.pow(size()).subtract(Fr.ONE);
    }

    /** The index with its {@code log} bits in reverse order. */
    public long reverse(long index) {
        return Long.reverse(index) >>> 1 >>> (Long.SIZE - 1 - log);
    }
}
