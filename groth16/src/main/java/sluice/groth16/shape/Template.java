package sluice.groth16.shape;

import java.util.BitSet;

/**
 * A run of rows and the variables that it allocates, recorded once and placed any number of times.
 *
 * <p>Its terms number variables locally: first the imports (variables allocated before it, the constant ONE among
 * them), then its own inputs, then its own aux variables.
 *
 * @param scalarAux which of its aux variables are full field elements; every other one is a bit
 */
public record Template(int imports, int inputs, int aux, BitSet scalarAux, Matrix a, Matrix b, Matrix c) {
    public int rows() {
        return a.rows();
    }

    /** The local number of its first aux variable. */
    public int firstAux() {
        return imports + inputs;
    }
}
