package sluice.filecoin.hash;

import static sluice.filecoin.hash.PoseidonConstants.HALF_FULL_ROUNDS;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;

/**
 * The constants of one arity as {@link Limbs}, in the order in which {@link PoseidonTrace} reads them. A factor of a
 * canonical value carries R², and a factor of a value in Montgomery form carries R, so every sum comes out in that form.
 */
final class PoseidonTables {
    /**
     * How many partial rounds pass between updates of the elements that have no S-box there. An update costs each a
     * reduction, and every round of delay costs element 0 one more product.
     */
    static final int BLOCK_ROUNDS = 4;

    static final Fr R_SQUARED = Limbs.R.square();

    final int width;
    final int partialRounds;
    final long[] firstKeysTimesR;
    /** The keys that follow an S-box, with zeros for the last round. */
    final long[] keys;
    /** One column after another. */
    final long[] mds;
    /** One column after another. */
    final long[] preSparse;
    /** For each block of partial rounds: each round's factors for element 0, then each other element's update. */
    final long[] sparse;

    PoseidonTables(PoseidonConstants constants) {
        width = constants.width();
        partialRounds = constants.partialRounds();
        List<Fr> all = constants.roundConstants();
        firstKeysTimesR =
                Limbs.of(all.stream().limit(width).map(Limbs.R::multiply).toList());
        keys = Limbs.of(IntStream.range(width, all.size() + width)
                .mapToObj(i -> i < all.size() ? all.get(i) : Fr.ZERO)
                .toList());
        mds = Limbs.of(IntStream.range(0, width * width)
                .mapToObj(i -> constants.mds(i % width, i / width).multiply(R_SQUARED))
                .toList());
        preSparse = Limbs.of(IntStream.range(0, width * width)
                .mapToObj(i -> constants.preSparse(i % width, i / width).multiply(R_SQUARED))
                .toList());
        sparse = Limbs.of(IntStream.range(0, partialRounds)
                .mapToObj(constants::sparse)
                .gather(Gatherers.windowFixed(BLOCK_ROUNDS))
                .flatMap(block -> blockFactors(block).stream())
                .toList());
    }

    /** How many variables a hash has. */
    int variables() {
        int laterSboxes = (2 * HALF_FULL_ROUNDS - 1) * width + partialRounds;
        return 3 * (width - 1) + 4 * laterSboxes + 1;
    }

    /** Element 0 is a sum over the block's S-box outputs so far, and over the other elements as the block found them. */
    private List<Fr> blockFactors(List<PoseidonConstants.Sparse> block) {
        List<Fr> factors = new ArrayList<>();
        for (int round = 0; round < block.size(); round++) {
            List<Fr> column = block.get(round).firstColumn();
            for (PoseidonConstants.Sparse earlier : block.subList(0, round)) {
                factors.add(IntStream.range(1, width)
                        .mapToObj(i ->
                                column.get(i).multiply(earlier.restOfFirstRow().get(i - 1)))
                        .reduce(Fr.ZERO, Fr::add)
                        .multiply(R_SQUARED));
            }
            factors.add(column.getFirst().multiply(R_SQUARED));
            column.subList(1, width).forEach(factor -> factors.add(factor.multiply(Limbs.R)));
        }
        for (int i = 1; i < width; i++) {
            for (PoseidonConstants.Sparse matrix : block) {
                factors.add(matrix.restOfFirstRow().get(i - 1).multiply(R_SQUARED));
            }
        }
        return factors;
    }
}
