package sluice.filecoin.gadget;

import static sluice.filecoin.hash.PoseidonConstants.HALF_FULL_ROUNDS;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import sluice.filecoin.hash.PoseidonConstants;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.RowSink;
import sluice.groth16.synthesis.Sum;

/** The rows of one Poseidon hash. Between S-boxes the state is linear, so it is kept as sums and costs nothing. */
final class PoseidonRows {
    private final PoseidonConstants constants;
    private final RowSink rows;
    private final Iterator<Fr> keys;
    private final Sum[] state;
    private int nextVariable;

    PoseidonRows(PoseidonConstants constants, RowSink rows, int firstVariable) {
        this.constants = constants;
        this.rows = rows;
        this.nextVariable = firstVariable;
        state = new Sum[constants.width()];
        // The first round indexes its two sets of keys, and skips those of the tag.
        keys = constants.roundConstants().listIterator(2 * state.length);
    }

    /** The tag's output is what the first round's S-box makes of the domain tag. */
    void add(Fr tagOutput, List<Num> inputs) {
        List<Fr> firstKeys = constants.roundConstants();
        state[0] = Sum.zero().plus(tagOutput);
        for (int i = 1; i < state.length; i++) {
            state[i] = fifthPower(inputs.get(i - 1).sum().plus(firstKeys.get(i)), firstKeys.get(state.length + i));
        }
        mix(constants::mds);
        for (int round = 1; round < 2 * HALF_FULL_ROUNDS; round++) {
            if (round == HALF_FULL_ROUNDS) {
                partialRounds();
            }
            for (int i = 0; i < state.length; i++) {
                state[i] = fifthPower(pin(state[i]), keys.hasNext() ? keys.next() : Fr.ZERO);
            }
            mix(round == HALF_FULL_ROUNDS - 1 ? constants::preSparse : constants::mds);
        }
        pin(state[1]);
    }

    private void partialRounds() {
        for (int round = 0; round < constants.partialRounds(); round++) {
            PoseidonConstants.Sparse matrix = constants.sparse(round);
            Sum output = fifthPower(pin(state[0]), keys.next());
            state[0] = output;
            state[0] = dot(matrix.firstColumn()::get);
            for (int i = 1; i < state.length; i++) {
                state[i].plus(matrix.restOfFirstRow().get(i - 1), output);
            }
        }
    }

    private interface DenseMatrix {
        Fr entry(int from, int to);
    }

    private void mix(DenseMatrix matrix) {
        Sum[] mixed = new Sum[state.length];
        Arrays.setAll(mixed, to -> dot(from -> matrix.entry(from, to)));
        System.arraycopy(mixed, 0, state, 0, state.length);
    }

    private Sum dot(IntFunction<Fr> column) {
        Sum sum = Sum.zero();
        for (int i = 0; i < state.length; i++) {
            sum.plus(column.apply(i), state[i]);
        }
        return sum;
    }

    /** The next variable, held equal to a sum. */
    private Sum pin(Sum sum) {
        Sum variable = Sum.of(nextVariable++);
        rows.equal(sum, variable);
        return variable;
    }

    private Sum fifthPower(Sum x, Fr key) {
        Sum square = Sum.of(nextVariable++);
        Sum fourth = Sum.of(nextVariable++);
        int output = nextVariable++;
        rows.product(x, x, square);
        rows.product(square, square, fourth);
        rows.product(x, fourth, Sum.of(output).plus(key.negate()));
        return Sum.of(output);
    }
}
