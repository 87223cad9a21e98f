package sluice.groth16.synthesis;

/** Takes the rows of a circuit, in order. */
@FunctionalInterface
public interface RowSink {
    /** Adds the row a · b = c. The sums are read at once and left unchanged. */
    void product(Sum a, Sum b, Sum c);

    /** Adds the row a · 1 = c. */
    default void equal(Sum a, Sum c) {
        product(a, Sum.one(), c);
    }
}
