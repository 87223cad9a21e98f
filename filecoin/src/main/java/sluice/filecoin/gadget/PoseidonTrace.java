package sluice.filecoin.gadget;

import static sluice.filecoin.gadget.Limbs.COUNT;
import static sluice.filecoin.hash.PoseidonConstants.HALF_FULL_ROUNDS;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import sluice.filecoin.hash.PoseidonConstants;
import sluice.groth16.field.Fr;

/**
 * The values of one Poseidon hash's variables, in the order that {@link PoseidonGadget} gives. This is nearly all the
 * work of a WindowPoSt witness, so it runs on {@link Limbs} and makes no object for a value.
 *
 * <p>A witness holds canonical values, and converting each from Montgomery form would cost a reduction. So the two
 * forms alternate instead. The state is in Montgomery form, xR. A product of that with a canonical value is canonical,
 * which gives the S-box's x⁴ and x⁵ directly, and matrix entries carry R² to turn S-box outputs back.
 *
 * <p>The state is not kept below p. Its largest elements gain about p in each partial round and end below 62p; those
 * that enter an S-box are brought below R first.
 */
final class PoseidonTrace {
    private static final long[] ONE_TIMES_R = Limbs.of(List.of(Limbs.R));
    private static final long[] R_SQUARED = Limbs.of(List.of(Limbs.R.square()));

    private final Tables tables;
    private final int width;
    private final Accumulator sum = new Accumulator();
    /** The S-box inputs, times R. */
    private final long[] state;
    /** The S-box outputs, canonical. */
    private final long[] outputs;

    private final long[] power = new long[COUNT];
    private final long[] squareTimesR = new long[COUNT];
    private final long[] words;
    private int written;
    private int nextKey;

    /** The constants of one arity, scaled and laid out in the order of use. */
    static final class Tables {
        private final int width;
        private final int partialRounds;
        private final long[] firstKeysTimesR;
        /** The keys that follow an S-box, with zeros for the last round. */
        private final long[] keys;
        /** One column after another. */
        private final long[] mds;

        private final long[] preSparse;
        /** For each partial round, the first column and then the rest of the first row. */
        private final long[] sparse;

        Tables(PoseidonConstants constants) {
            width = constants.width();
            partialRounds = constants.partialRounds();
            Fr rSquared = Limbs.R.square();
            List<Fr> all = constants.roundConstants();
            firstKeysTimesR = Limbs.of(scaled(all.subList(0, width), Limbs.R));
            keys = Limbs.of(IntStream.range(width, all.size() + width)
                    .mapToObj(i -> i < all.size() ? all.get(i) : Fr.ZERO)
                    .toList());
            mds = Limbs.of(IntStream.range(0, width * width)
                    .mapToObj(i -> constants.mds(i % width, i / width).multiply(rSquared))
                    .toList());
            preSparse = Limbs.of(IntStream.range(0, width * width)
                    .mapToObj(i -> constants.preSparse(i % width, i / width).multiply(rSquared))
                    .toList());
            List<Fr> entries = new ArrayList<>();
            for (int round = 0; round < partialRounds; round++) {
                PoseidonConstants.Sparse matrix = constants.sparse(round);
                entries.add(matrix.firstColumn().getFirst().multiply(rSquared));
                entries.addAll(scaled(matrix.firstColumn().subList(1, width), Limbs.R));
                entries.addAll(scaled(matrix.restOfFirstRow(), rSquared));
            }
            sparse = Limbs.of(entries);
        }

        private int variables() {
            int laterSboxes = (2 * HALF_FULL_ROUNDS - 1) * width + partialRounds;
            return 3 * (width - 1) + 4 * laterSboxes + 1;
        }

        private static List<Fr> scaled(List<Fr> values, Fr factor) {
            return values.stream().map(factor::multiply).toList();
        }
    }

    private PoseidonTrace(Tables tables) {
        this.tables = tables;
        width = tables.width;
        state = new long[width * COUNT];
        outputs = new long[width * COUNT];
        words = new long[tables.variables() * Limbs.WORDS];
    }

    /** Four words for each variable. The tag's output is what the first round's S-box makes of the domain tag. */
    static long[] compute(Tables tables, Fr tagOutput, List<Fr> inputs) {
        PoseidonTrace trace = new PoseidonTrace(tables);
        trace.firstRound(tagOutput, inputs);
        for (int round = 1; round < 2 * HALF_FULL_ROUNDS; round++) {
            trace.mix(round == HALF_FULL_ROUNDS ? tables.preSparse : tables.mds);
            if (round == HALF_FULL_ROUNDS) {
                trace.partialRounds();
            }
            trace.fullRound();
        }
        // Of the last mixing only the digest, element 1, is needed.
        trace.mixElement(tables.mds, 1);
        trace.emitFromMontgomery(trace.state, COUNT);
        return trace.words;
    }

    private void firstRound(Fr tagOutput, List<Fr> inputs) {
        System.arraycopy(Limbs.of(List.of(tagOutput)), 0, outputs, 0, COUNT);
        nextKey = COUNT;
        long[] limbs = Limbs.of(inputs);
        for (int at = COUNT; at < state.length; at += COUNT) {
            sum.addProduct(limbs, at - COUNT, R_SQUARED, 0);
            sum.addToResult(tables.firstKeysTimesR, at);
            sum.reduceInto(state, at);
            fifthPower(at);
        }
    }

    private void fullRound() {
        for (int at = 0; at < state.length; at += COUNT) {
            emitFromMontgomery(state, at);
            fifthPower(at);
        }
    }

    private void partialRounds() {
        int entry = 0;
        for (int round = 0; round < tables.partialRounds; round++) {
            emitFromMontgomery(state, 0);
            fifthPower(0);
            sum.addProduct(outputs, 0, tables.sparse, entry);
            for (int at = COUNT; at < state.length; at += COUNT) {
                sum.addProduct(state, at, tables.sparse, entry + at);
            }
            sum.reduceInto(state, 0);
            entry += state.length;
            for (int at = COUNT; at < state.length; at += COUNT, entry += COUNT) {
                sum.addProduct(outputs, 0, tables.sparse, entry);
                sum.addToResult(state, at);
                sum.reduceInto(state, at);
            }
        }
        for (int at = COUNT; at < state.length; at += COUNT) {
            sum.addProduct(state, at, ONE_TIMES_R, 0);
            sum.reduceInto(state, at);
        }
    }

    private void mix(long[] matrix) {
        for (int to = 0; to < width; to++) {
            mixElement(matrix, to);
        }
    }

    private void mixElement(long[] matrix, int to) {
        int column = to * outputs.length;
        for (int at = 0; at < outputs.length; at += COUNT) {
            sum.addProduct(outputs, at, matrix, column + at);
        }
        sum.reduceInto(state, to * COUNT);
    }

    /** Emits x², x⁴ and x⁵ plus the next key, which is also left in the outputs. */
    private void fifthPower(int at) {
        sum.addProduct(state, at, state, at);
        sum.reduceInto(squareTimesR, 0);
        emitFromMontgomery(squareTimesR, 0);
        sum.addProduct(power, 0, squareTimesR, 0);
        emit(power, 0);
        sum.addProduct(power, 0, state, at);
        sum.addToResult(tables.keys, nextKey);
        nextKey += COUNT;
        emit(outputs, at);
    }

    /** Leaves the canonical value in {@code power}. */
    private void emitFromMontgomery(long[] source, int at) {
        sum.add(source, at);
        emit(power, 0);
    }

    /** Reduces the sum to the next variable's canonical value, and leaves that in the target too. */
    private void emit(long[] target, int at) {
        sum.reduceInto(target, at);
        Limbs.makeCanonical(target, at);
        Limbs.toWords(target, at, words, written);
        written += Limbs.WORDS;
    }
}
