package sluice.filecoin.hash;

import java.util.List;
import sluice.groth16.field.Fr;

/** Filecoin's Poseidon hash, outside any circuit. */
public final class Poseidon {
    /** The domain tag of SnapDeals' phi, rho and challenge digests. */
    public static final Fr SNAP_TAG = Fr.of(1L << 40);

    private Poseidon() {}

    /** The domain tag of tree nodes, columns and comm_r. */
    public static Fr merkleTag(int arity) {
        return Fr.of((1L << arity) - 1);
    }

    /** Hashes 2, 8 or 11 elements under the {@linkplain #merkleTag Merkle tag}. */
    public static Fr hash(List<Fr> inputs) {
        return PoseidonTrace.of(merkleTag(inputs.size()), inputs).digest();
    }

    public static Fr hash(Fr left, Fr right) {
        return hash(List.of(left, right));
    }

    /** Hashes under {@link #SNAP_TAG}. */
    public static Fr snapHash(Fr left, Fr right) {
        return PoseidonTrace.of(SNAP_TAG, List.of(left, right)).digest();
    }
}
