package sluice.filecoin.hash;

import static sluice.filecoin.hash.Accumulator.TABLE;
import static sluice.filecoin.hash.Limbs.SIZE;
import static sluice.filecoin.hash.PoseidonConstants.HALF_FULL_ROUNDS;
import static sluice.filecoin.hash.PoseidonTables.BLOCK_ROUNDS;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.groth16.field.Fr;

/**
 * One Poseidon hash with the values of all its variables, in the order that the circuits give them. This is nearly all
 * the work of checking a request, so it runs on {@link Limbs} and makes no object for a value.
 */
public final class PoseidonTrace {
    private static final Map<Integer, PoseidonTables> TABLES = new ConcurrentHashMap<>();

    private final PoseidonTables tables;
    private final int width;
    private final Accumulator sum = new Accumulator();
    /** The S-box inputs. */
    private final long[] state;
    /** The S-box outputs of a full round, or of a block of partial ones. */
    private final long[] outputs;

    private final long[] scratch = new long[SIZE];
    private final long[] words;
    private int written;
    private int nextKey;

    private PoseidonTrace(PoseidonTables tables, int variables) {
        this.tables = tables;
        width = tables.width;
        state = new long[width * SIZE];
        outputs = new long[Math.max(width, BLOCK_ROUNDS) * SIZE];
        words = new long[variables * Limbs.WORDS];
    }

    /** Hashes 2, 8 or 11 inputs under a domain tag. */
    public static PoseidonTrace of(Fr tag, List<Fr> inputs) {
        PoseidonConstants constants = PoseidonConstants.of(inputs.size());
        PoseidonTables tables = TABLES.computeIfAbsent(inputs.size(), _ -> new PoseidonTables(constants));
        PoseidonTrace trace = new PoseidonTrace(tables, constants.variables());
        trace.firstRound(constants.tagOutput(tag), inputs);
        for (int round = 1; round < 2 * HALF_FULL_ROUNDS; round++) {
            if (round == HALF_FULL_ROUNDS) {
                trace.mixPreSparse();
                trace.partialRounds();
            } else {
                trace.mix();
            }
            trace.fullRound();
        }
        // Of the last mixing only the digest, element 1, is needed.
        trace.mixElement(1);
        trace.emit(trace.state, SIZE);
        return trace;
    }

    /** Four words for each variable, least significant first. The array is the trace's own. */
    public long[] words() {
        return words;
    }

    /** The last variable. */
    public Fr digest() {
        return Limbs.fromWords(words, words.length - Limbs.WORDS);
    }

    private void firstRound(Fr tagOutput, List<Fr> inputs) {
        System.arraycopy(Limbs.of(List.of(tagOutput)), 0, outputs, 0, SIZE);
        nextKey = (width + 1) * SIZE;
        long[] limbs = Limbs.of(inputs);
        for (int at = SIZE; at < state.length; at += SIZE) {
            sum.add(limbs, at - SIZE);
            sum.add(tables.keys, at);
            sum.reduceInto(state, at);
            fifthPower(at, at);
        }
    }

    private void fullRound() {
        for (int at = 0; at < state.length; at += SIZE) {
            emit(state, at);
            fifthPower(at, at);
        }
    }

    private void partialRounds() {
        int factor = 0;
        for (int left = tables.partialRounds; left > 0; left -= BLOCK_ROUNDS) {
            int end = Math.min(left, BLOCK_ROUNDS) * SIZE;
            for (int output = 0; output < end; output += SIZE) {
                emit(state, 0);
                fifthPower(0, output);
                factor = addProducts(outputs, 0, output + SIZE, tables.sparse, factor);
                factor = addProducts(state, SIZE, state.length, tables.sparse, factor);
                sum.reduceInto(state, 0);
            }
            for (int at = SIZE; at < state.length; at += SIZE) {
                factor = addProducts(outputs, 0, end, tables.sparse, factor);
                sum.add(state, at);
                sum.reduceInto(state, at);
            }
        }
    }

    private void mixPreSparse() {
        int factor = 0;
        for (int at = 0; at < state.length; at += SIZE) {
            factor = addProducts(outputs, 0, state.length, tables.preSparse, factor);
            sum.reduceInto(state, at);
        }
    }

    private void mix() {
        for (int to = 0; to < width; to++) {
            mixElement(to);
        }
    }

    private void mixElement(int to) {
        for (int from = 0; from < width; from++) {
            sum.addMultiple(tables.mdsNumerators[from + to], outputs, from * SIZE);
        }
        sum.reduceInto(scratch, 0);
        sum.addScaled(scratch, 0, tables.mdsScale, 0);
        sum.reduceInto(state, to * SIZE);
    }

    /** Adds a range of values times consecutive factors to the sum, and returns where the next factor's table is. */
    private int addProducts(long[] values, int from, int to, long[] factors, int firstFactor) {
        int factor = firstFactor;
        for (int at = from; at < to; at += SIZE) {
            sum.addScaled(values, at, factors, factor);
            factor += TABLE;
        }
        return factor;
    }

    /** Emits a state element's x², x⁴, and x⁵ plus the next key. The last is left in the outputs too. */
    private void fifthPower(int at, int output) {
        sum.addProduct(state, at, state, at);
        emitSum(scratch, 0);
        sum.addProduct(scratch, 0, scratch, 0);
        emitSum(scratch, 0);
        sum.addProduct(scratch, 0, state, at);
        sum.add(tables.keys, nextKey);
        nextKey += SIZE;
        emitSum(outputs, output);
    }

    /** Makes the sum the next variable, and leaves it in the target too. */
    private void emitSum(long[] target, int at) {
        sum.reduceInto(target, at);
        emit(target, at);
    }

    private void emit(long[] source, int at) {
        Limbs.toWords(source, at, words, written);
        written += Limbs.WORDS;
    }
}
