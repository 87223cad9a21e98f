package sluice.groth16.shape;

/**
 * One side (A, B or C) of a template's rows, in compressed sparse rows. Row r holds the terms from {@code rowStarts[r]}
 * up to {@code rowStarts[r + 1]}. A row names a variable at most once, in any order, and has no zero coefficient.
 *
 * @param variables each term's variable, numbered as {@link Template} describes
 * @param coefficients each term's index into {@link Shape#coefficients()}
 */
@SuppressWarnings("ArrayRecordComponent") // Hundreds of megabytes, shared and never changed.
public record Matrix(int[] rowStarts, int[] variables, int[] coefficients) {
    public int rows() {
        return rowStarts.length - 1;
    }

    public int terms() {
        return variables.length;
    }

    public int terms(int row) {
        return rowStarts[row + 1] - rowStarts[row];
    }
}
