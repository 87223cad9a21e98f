package sluice.groth16.shape;

/**
 * One copy of a template in a circuit.
 *
 * @param imports the circuit's variable for each import of the template, all distinct; see {@link Shape} for their
 *     numbering
 * @param firstScalar how many aux variables before this copy are full field elements
 */
@SuppressWarnings("ArrayRecordComponent") // Shared and never changed.
public record Placement(Template template, int[] imports, int firstRow, int firstInput, int firstAux, int firstScalar) {
    /** The circuit's variable for one that the template's terms name. */
    public int variable(int local) {
        if (local >= template.firstAux()) {
            return firstAux + local - template.firstAux();
        }
        return local < imports.length ? imports[local] : ~(firstInput + local - imports.length);
    }
}
