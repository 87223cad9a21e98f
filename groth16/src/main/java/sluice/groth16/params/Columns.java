package sluice.groth16.params;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.shape.Matrix;

/** A template's matrix by variable instead of by row, so that each variable's sum belongs to one thread. */
final class Columns {
    private final int[] starts;
    /** Each term's row above its coefficient's index. */
    private final MemorySegment terms;

    /** A counting sort of the terms. */
    Columns(Matrix matrix, int variables, Arena arena) {
        starts = new int[variables + 1];
        terms = NativeMemory.allocate(arena, (long) matrix.terms() * Long.BYTES);
        for (int variable : matrix.variables()) {
            starts[variable]++;
        }
        for (int variable = 0; variable < variables; variable++) {
            starts[variable + 1] += starts[variable];
        }
        for (int row = matrix.rows() - 1; row >= 0; row--) {
            for (int term = matrix.rowStarts()[row]; term < matrix.rowStarts()[row + 1]; term++) {
                long packed = (long) row << Integer.SIZE | matrix.coefficients()[term];
                terms.setAtIndex(JAVA_LONG, --starts[matrix.variables()[term]], packed);
            }
        }
    }

    /** A variable's terms end where the next one's start. */
    int start(int variable) {
        return starts[variable];
    }

    int row(int term) {
        return (int) (terms.getAtIndex(JAVA_LONG, term) >>> Integer.SIZE);
    }

    int coefficient(int term) {
        return (int) terms.getAtIndex(JAVA_LONG, term);
    }
}
