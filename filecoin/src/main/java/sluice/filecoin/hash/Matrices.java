package sluice.filecoin.hash;

import java.util.Arrays;
import sluice.groth16.field.Fr;

/** The little linear algebra that Poseidon's constants need. A matrix is an array of rows. */
final class Matrices {
    private Matrices() {}

    /** The Cauchy matrix with entries 1 / (i + j + width). */
    static Fr[][] cauchy(int width) {
        Fr[][] matrix = new Fr[width][width];
        for (int row = 0; row < width; row++) {
            for (int column = 0; column < width; column++) {
                matrix[row][column] = Fr.of((long) row + column + width).inverse();
            }
        }
        return matrix;
    }

    static Fr dot(Fr[] left, Fr[] right) {
        Fr sum = Fr.ZERO;
        for (int i = 0; i < left.length; i++) {
            sum = sum.add(left[i].multiply(right[i]));
        }
        return sum;
    }

    /** The matrix times a column vector. */
    static Fr[] apply(Fr[][] matrix, Fr[] vector) {
        return Arrays.stream(matrix).map(row -> dot(row, vector)).toArray(Fr[]::new);
    }

    /** The matrix without its first row and column. */
    static Fr[][] minor(Fr[][] matrix) {
        return Arrays.stream(matrix).skip(1).map(Matrices::tail).toArray(Fr[][]::new);
    }

    static Fr[] tail(Fr[] vector) {
        return Arrays.copyOfRange(vector, 1, vector.length);
    }

    /** Gauss-Jordan elimination. It swaps no rows, since no leading minor of a Cauchy matrix is zero. */
    static Fr[][] invert(Fr[][] matrix) {
        int size = matrix.length;
        Fr[][] result = Arrays.stream(matrix).map(Fr[]::clone).toArray(Fr[][]::new);
        for (int pivot = 0; pivot < size; pivot++) {
            Fr[] pivotRow = result[pivot];
            Fr scale = pivotRow[pivot].inverse();
            pivotRow[pivot] = Fr.ONE;
            Arrays.setAll(pivotRow, column -> pivotRow[column].multiply(scale));
            for (int other = 0; other < size; other++) {
                if (other != pivot) {
                    Fr[] row = result[other];
                    Fr factor = row[pivot];
                    row[pivot] = Fr.ZERO;
                    Arrays.setAll(row, column -> row[column].subtract(factor.multiply(pivotRow[column])));
                }
            }
        }
        return result;
    }
}
