package sluice.groth16.shape;

/**
 * One copy of a template in a circuit.
 *
 * @param imports the circuit's variable for each import of the template, all distinct; see {@link Shape} for their
 *     numbering
 * @param firstScalar how many aux variables before this copy are full field elements
 */
@SuppressWarnings("ArrayRecordComponent") // Shared and never changed.
public record Placement(
        Template template, int[] imports, int firstRow, int firstInput, int firstAux, int firstScalar) {}
