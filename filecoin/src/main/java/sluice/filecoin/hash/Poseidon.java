package sluice.filecoin.hash;

import static sluice.filecoin.hash.PoseidonConstants.HALF_FULL_ROUNDS;

import java.util.Iterator;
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
        return hash(merkleTag(inputs.size()), inputs);
    }

    public static Fr hash(Fr left, Fr right) {
        return hash(List.of(left, right));
    }

    /** Hashes under {@link #SNAP_TAG}. */
    public static Fr snapHash(Fr left, Fr right) {
        return hash(SNAP_TAG, List.of(left, right));
    }

    private static Fr hash(Fr tag, List<Fr> inputs) {
        PoseidonConstants constants = PoseidonConstants.of(inputs.size());
        int width = constants.width();
        Iterator<Fr> keys = constants.roundConstants().iterator();
        Fr[] state = new Fr[width];
        for (int i = 0; i < width; i++) {
            state[i] = (i == 0 ? tag : inputs.get(i - 1)).add(keys.next());
        }
        for (int round = 0; round < 2 * HALF_FULL_ROUNDS; round++) {
            for (int p = 0; round == HALF_FULL_ROUNDS && p < constants.partialRounds(); p++) {
                PoseidonConstants.Sparse matrix = constants.sparse(p);
                Fr first = state[0].square().square().multiply(state[0]).add(keys.next());
                state[0] = first.multiply(matrix.firstColumn().getFirst());
                for (int i = 1; i < width; i++) {
                    state[0] = state[0].add(state[i].multiply(matrix.firstColumn().get(i)));
                    state[i] = state[i].add(first.multiply(matrix.restOfFirstRow().get(i - 1)));
                }
            }
            Fr[] mixed = new Fr[width];
            java.util.Arrays.fill(mixed, Fr.ZERO);
            for (int from = 0; from < width; from++) {
                Fr value = state[from].square().square().multiply(state[from]).add(keys.hasNext() ? keys.next() : Fr.ZERO);
                for (int to = 0; to < width; to++) {
                    Fr factor = round == HALF_FULL_ROUNDS - 1 ? constants.preSparse(from, to) : constants.mds(from, to);
                    mixed[to] = mixed[to].add(value.multiply(factor));
                }
            }
            state = mixed;
        }
        return state[1];
    }
}
