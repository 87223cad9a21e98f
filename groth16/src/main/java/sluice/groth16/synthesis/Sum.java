package sluice.groth16.synthesis;

import java.util.Arrays;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Shape;

/**
 * A linear combination under construction: each method adds to it and returns it. A variable may be added many times;
 * its terms are merged when the row is recorded.
 */
public final class Sum {
    private static final Fr MINUS_ONE = Fr.ONE.negate();

    private int[] variables = new int[4];
    private Fr[] coefficients = new Fr[4];
    private int size;

    private Sum() {}

    public static Sum zero() {
        return new Sum();
    }

    public static Sum one() {
        return of(Shape.ONE);
    }

    public static Sum of(int variable) {
        return zero().plus(variable);
    }

    public Sum plus(int variable) {
        return plus(Fr.ONE, variable);
    }

    public Sum minus(int variable) {
        return plus(MINUS_ONE, variable);
    }

    public Sum plus(Fr constant) {
        return plus(constant, Shape.ONE);
    }

    public Sum plus(Fr coefficient, int variable) {
        if (size == variables.length) {
            variables = Arrays.copyOf(variables, 2 * size);
            coefficients = Arrays.copyOf(coefficients, 2 * size);
        }
        variables[size] = variable;
        coefficients[size++] = coefficient;
        return this;
    }

    /** Adds a multiple of a different sum. */
    public Sum plus(Fr factor, Sum other) {
        for (int term = 0; term < other.size; term++) {
            plus(factor.multiply(other.coefficients[term]), other.variables[term]);
        }
        return this;
    }

    int size() {
        return size;
    }

    int variable(int term) {
        return variables[term];
    }

    Fr coefficient(int term) {
        return coefficients[term];
    }
}
