package sluice.filecoin.hash;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import sluice.groth16.field.Fr;

/** The constants of one arity, as an {@link Accumulator} takes them and in the order that {@link PoseidonTrace} does. */
final class PoseidonTables {
    /**
     * How many partial rounds pass between updates of the elements that have no S-box there. An update costs each a
     * reduction, and every round of delay costs element 0 one more product. With 11 inputs, a fifth would overfill the sum.
     */
    static final int BLOCK_ROUNDS = 4;

    final int width;
    final int partialRounds;
    /** With zeros for the last round's S-boxes. */
    final long[] keys;
    /**
     * What element i contributes to element j is 1 / (i + j + width). Over a common denominator that is a number of at
     * most 44 bits, which stands here at i + j.
     */
    final long[] mdsNumerators;
    /** The table of one over that denominator. */
    final long[] mdsScale;
    /** The tables of one column after another. */
    final long[] preSparse;
    /** For each block of partial rounds, the tables of each round's element 0, then of each other element's update. */
    final long[] sparse;

    PoseidonTables(PoseidonConstants constants) {
        width = constants.width();
        partialRounds = constants.partialRounds();
        keys = Limbs.of(Stream.concat(
                        constants.roundConstants().stream(),
                        Stream.generate(() -> Fr.ZERO).limit(width))
                .toList());
        long denominator = mdsDenominators().reduce(1, PoseidonTables::leastCommonMultiple);
        mdsNumerators = mdsDenominators().map(own -> denominator / own).toArray();
        mdsScale = Accumulator.table(List.of(Fr.of(denominator).inverse()));
        preSparse = Accumulator.table(IntStream.range(0, width * width)
                .mapToObj(i -> constants.preSparse(i % width, i / width))
                .toList());
        sparse = Accumulator.table(IntStream.range(0, partialRounds)
                .mapToObj(constants::sparse)
                .gather(Gatherers.windowFixed(BLOCK_ROUNDS))
                .flatMap(block -> blockFactors(block).stream())
                .toList());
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
                        .reduce(Fr.ZERO, Fr::add));
            }
            factors.addAll(column);
        }
        for (int i = 1; i < width; i++) {
            for (PoseidonConstants.Sparse matrix : block) {
                factors.add(matrix.restOfFirstRow().get(i - 1));
            }
        }
        return factors;
    }

    private LongStream mdsDenominators() {
        return LongStream.range(width, 3L * width - 1);
    }

    private static long leastCommonMultiple(long a, long b) {
        return a / BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).longValueExact() * b;
    }
}
