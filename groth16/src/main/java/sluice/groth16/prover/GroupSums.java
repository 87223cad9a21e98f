package sluice.groth16.prover;

/**
 * The three sums that are all of a proof's heavy work, each an uncompressed point as parameter files hold them. With z
 * the witness and h the quotient's coefficients, the unblinded proof (r = s = 0) is (alpha + a, beta + b, c).
 *
 * @param a in G1: the sum of z over the a bases
 * @param b in G2: the sum of z over the b_g2 bases
 * @param c in G1: the sum of the aux variables over the l bases, plus that of h over the h bases
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed; compare the proofs that are made from them.
public record GroupSums(byte[] a, byte[] b, byte[] c) {
    /** They prove nothing. A prover gives them at once for a witness that it finds not to satisfy its circuit. */
    public static final GroupSums NONE = new GroupSums(new byte[0], new byte[0], new byte[0]);
}
