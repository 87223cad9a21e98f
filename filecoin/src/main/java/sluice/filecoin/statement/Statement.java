package sluice.filecoin.statement;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.groth16.field.Fr;

/** The public data of a proof: all that a verifier is told. Challenges and public inputs follow from it alone. */
public sealed interface Statement permits PoRepStatement, SnapStatement, PostStatement {
    RegisteredProof proof();

    default CircuitId circuit() {
        return proof().circuit();
    }

    default int partitions() {
        return circuit().partitions();
    }

    /** The partition's public inputs, without the constant ONE. */
    List<Fr> publicInputs(int partition);

    /** Reads what {@link #toJson} wrote. */
    static Statement fromJson(String json) {
        return StatementJson.read(json);
    }

    /** One line of versioned JSON. A 32-byte value is the hex of its bytes. */
    default String toJson() {
        return StatementJson.write(this).toString();
    }
}
