package sluice.filecoin.hash;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import sluice.groth16.field.Fr;

/**
 * The constants of Filecoin's Poseidon for one arity, in the optimised form of the Poseidon paper's appendix B. The
 * circuits depend on this form, since their variables are its intermediate values.
 *
 * <p>The state is a row vector: the domain tag, then the inputs. The first {@code width} {@linkplain #roundConstants
 * constants} are added to it. Each round then raises elements to the fifth power (a full round all, a partial round
 * element 0), adds the next constant to each of those (except in the last round), and multiplies the state by a matrix:
 * {@link #preSparse} in the fourth round, {@link #sparse} in the partial rounds, and {@link #mds} otherwise.
 */
public final class PoseidonConstants {
    /** The full rounds before the partial ones, and as many after. */
    public static final int HALF_FULL_ROUNDS = 4;

    private static final ConcurrentMap<Integer, PoseidonConstants> BY_ARITY = new ConcurrentHashMap<>();

    /**
     * A matrix that is the identity outside its first row and column.
     *
     * @param firstColumn the new element 0 is the state's dot product with this (neptune's w_hat)
     * @param restOfFirstRow element j gains the old element 0 times entry j - 1 of this (neptune's v_rest)
     */
    public record Sparse(List<Fr> firstColumn, List<Fr> restOfFirstRow) {}

    private final int width;
    private final int partialRounds;
    private final Fr[][] mds;
    private final Fr[][] preSparse;
    private final Sparse[] sparse;
    private final List<Fr> roundConstants;

    private PoseidonConstants(int arity) {
        width = arity + 1;
        partialRounds = switch (arity) {
            case 2 -> 55;
            case 8, 11 -> 57;
            default -> throw new IllegalArgumentException("no Filecoin circuit hashes " + arity + " elements");
        };
        mds = Matrices.cauchy(width);
        sparse = new Sparse[partialRounds];
        preSparse = factorPartialRounds();
        roundConstants = foldRoundConstants();
    }

    /** For arity 2, 8 or 11. Derived on first use. */
    public static PoseidonConstants of(int arity) {
        return BY_ARITY.computeIfAbsent(arity, PoseidonConstants::new);
    }

    /** The arity plus one. */
    public int width() {
        return width;
    }

    public int partialRounds() {
        return partialRounds;
    }

    /** How many variables a hash has in a circuit. */
    public int variables() {
        int laterSboxes = (2 * HALF_FULL_ROUNDS - 1) * width + partialRounds;
        return 3 * (width - 1) + 4 * laterSboxes + 1;
    }

    /** In the order of use (neptune's compressed round constants). */
    public List<Fr> roundConstants() {
        return roundConstants;
    }

    /** What element {@code from} contributes to element {@code to}. */
    public Fr mds(int from, int to) {
        return mds[from][to];
    }

    /** What element {@code from} contributes to element {@code to}. */
    public Fr preSparse(int from, int to) {
        return preSparse[from][to];
    }

    /** What the first round makes of the domain tag, before mixing. */
    public Fr tagOutput(Fr tag) {
        return tag.add(roundConstants.getFirst()).pow(5).add(roundConstants.get(width));
    }

    /** The matrix of a partial round, counted from 0. */
    public Sparse sparse(int partialRound) {
        return sparse[partialRound];
    }

    /**
     * Fills {@link #sparse} and returns the dense matrix that is left. From the last partial round backwards, the
     * round's matrix is split into a sparse one and a block that leaves element 0 alone. That block commutes with the
     * partial S-box, so it joins the round before. After n rounds it is the n-th power of the MDS matrix's minor.
     */
    private Fr[][] factorPartialRounds() {
        Fr[][] minor = Matrices.minor(mds);
        Fr[][] minorInverse = Matrices.invert(minor);
        Fr[][] dense = Arrays.stream(mds).map(Fr[]::clone).toArray(Fr[][]::new);
        Fr[] column = Matrices.tail(mds[0]);
        for (int round = partialRounds - 1; round >= 0; round--) {
            column = Matrices.apply(minorInverse, column);
            Fr[] firstColumn = mds[0].clone();
            System.arraycopy(column, 0, firstColumn, 1, column.length);
            sparse[round] = new Sparse(List.of(firstColumn), List.of(Matrices.tail(dense[0])));
            for (Fr[] row : dense) {
                System.arraycopy(Matrices.apply(minor, Matrices.tail(row)), 0, row, 1, width - 1);
            }
        }
        return dense;
    }

    /**
     * Moves each round's constants back through the matrix before them, to just after the previous S-box. In a partial
     * round only the constant of element 0 stops there; the others pass the S-box and go further back.
     */
    private List<Fr> foldRoundConstants() {
        int rounds = 2 * HALF_FULL_ROUNDS + partialRounds;
        Grain grain = new Grain(width, 2 * HALF_FULL_ROUNDS, partialRounds);
        Fr[][] keys = new Fr[rounds][width];
        for (Fr[] round : keys) {
            Arrays.setAll(round, _ -> grain.nextElement());
        }
        Fr[][] inverse = Matrices.invert(mds);
        for (int round = rounds - 1; round > 0; round--) {
            Fr[] moved = Matrices.apply(inverse, keys[round]);
            boolean followsPartial = round > HALF_FULL_ROUNDS && round <= HALF_FULL_ROUNDS + partialRounds;
            for (int i = 1; followsPartial && i < width; i++) {
                keys[round - 1][i] = keys[round - 1][i].add(moved[i]);
            }
            keys[round] = followsPartial ? new Fr[] {moved[0]} : moved;
        }
        return Arrays.stream(keys).flatMap(Arrays::stream).toList();
    }
}
