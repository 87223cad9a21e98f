package sluice.filecoin.hash;

import static sluice.filecoin.hash.Limbs.COUNT;
import static sluice.filecoin.hash.PoseidonConstants.HALF_FULL_ROUNDS;
import static sluice.filecoin.hash.PoseidonTables.BLOCK_ROUNDS;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.groth16.field.Fr;

/**
 * One Poseidon hash with the values of all its variables, in the order that the circuits give them. This is nearly all
 * the work of checking a request and of a WindowPoSt witness, so it runs on {@link Limbs} and makes no object for a value.
 *
 * <p>A witness holds canonical values, and converting each from Montgomery form would cost a reduction. So the two
 * forms alternate instead. The state is in Montgomery form, xR. A product of that with a canonical value is canonical,
 * which gives the S-box's x⁴ and x⁵ directly, and matrix entries carry R² to turn S-box outputs back.
 *
 * <p>The state is not kept below p. Its largest elements gain about p in each block of partial rounds and end below 20p,
 * which is still below R.
 */
public final class PoseidonTrace {
    private static final Map<Integer, PoseidonTables> TABLES = new ConcurrentHashMap<>();
    private static final long[] R_SQUARED = Limbs.of(List.of(PoseidonTables.R_SQUARED));

    private final PoseidonTables tables;
    private final int width;
    private final Accumulator sum = new Accumulator();
    /** The S-box inputs, times R. */
    private final long[] state;
    /** The S-box outputs of a full round, or of a block of partial ones. They are canonical. */
    private final long[] outputs;

    private final long[] power = new long[COUNT];
    private final long[] squareTimesR = new long[COUNT];
    private final long[] words;
    private int written;
    private int nextKey;

    private PoseidonTrace(PoseidonTables tables) {
        this.tables = tables;
        width = tables.width;
        state = new long[width * COUNT];
        outputs = new long[Math.max(width, BLOCK_ROUNDS) * COUNT];
        words = new long[tables.variables() * Limbs.WORDS];
    }

    /** Hashes 2, 8 or 11 inputs under a domain tag. */
    public static PoseidonTrace of(Fr tag, List<Fr> inputs) {
        PoseidonConstants constants = PoseidonConstants.of(inputs.size());
        PoseidonTables tables = TABLES.computeIfAbsent(inputs.size(), _ -> new PoseidonTables(constants));
        PoseidonTrace trace = new PoseidonTrace(tables);
        trace.firstRound(constants.tagOutput(tag), inputs);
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
        return trace;
    }

    /** Four words for each variable, least significant first. The array is the trace's own. */
    public long[] words() {
        return words;
    }

    public int variables() {
        return tables.variables();
    }

    /** The last variable. */
    public Fr digest() {
        return Limbs.fromWords(words, words.length - Limbs.WORDS);
    }

    private void firstRound(Fr tagOutput, List<Fr> inputs) {
        System.arraycopy(Limbs.of(List.of(tagOutput)), 0, outputs, 0, COUNT);
        nextKey = COUNT;
        long[] limbs = Limbs.of(inputs);
        for (int at = COUNT; at < state.length; at += COUNT) {
            sum.addProduct(limbs, at - COUNT, R_SQUARED, 0);
            sum.addToResult(tables.firstKeysTimesR, at);
            sum.reduceInto(state, at);
            fifthPower(at, at);
        }
    }

    private void fullRound() {
        for (int at = 0; at < state.length; at += COUNT) {
            emitFromMontgomery(state, at);
            fifthPower(at, at);
        }
    }

    private void partialRounds() {
        int factor = 0;
        for (int left = tables.partialRounds; left > 0; left -= BLOCK_ROUNDS) {
            int end = Math.min(left, BLOCK_ROUNDS) * COUNT;
            for (int output = 0; output < end; output += COUNT) {
                emitFromMontgomery(state, 0);
                fifthPower(0, output);
                factor = addProducts(outputs, 0, output + COUNT, tables.sparse, factor);
                factor = addProducts(state, COUNT, state.length, tables.sparse, factor);
                sum.reduceInto(state, 0);
            }
            for (int at = COUNT; at < state.length; at += COUNT) {
                factor = addProducts(outputs, 0, end, tables.sparse, factor);
                sum.addToResult(state, at);
                sum.reduceInto(state, at);
            }
        }
    }

    private void mix(long[] matrix) {
        for (int to = 0; to < width; to++) {
            mixElement(matrix, to);
        }
    }

    private void mixElement(long[] matrix, int to) {
        addProducts(outputs, 0, state.length, matrix, to * state.length);
        sum.reduceInto(state, to * COUNT);
    }

    /** Adds a range of values times consecutive factors to the sum, and returns where the next factor is. */
    private int addProducts(long[] values, int from, int to, long[] factors, int firstFactor) {
        for (int at = from; at < to; at += COUNT) {
            sum.addProduct(values, at, factors, firstFactor + at - from);
        }
        return firstFactor + to - from;
    }

    /** Emits a state element's x², x⁴, and x⁵ plus the next key. The last is left in the outputs too. */
    private void fifthPower(int at, int output) {
        sum.addProduct(state, at, state, at);
        sum.reduceInto(squareTimesR, 0);
        emitFromMontgomery(squareTimesR, 0);
        sum.addProduct(power, 0, squareTimesR, 0);
        emit(power, 0);
        sum.addProduct(power, 0, state, at);
        sum.addToResult(tables.keys, nextKey);
        nextKey += COUNT;
        emit(outputs, output);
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
