package sluice.filecoin.statement;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.groth16.field.Fr;

/** The public data of a proof: all that a verifier is told. */
public interface Statement {
    RegisteredProof proof();

    default CircuitId circuit() {
        return proof().circuit();
    }

    int partitions();

    /** The partition's public inputs, without the constant ONE. */
    List<Fr> publicInputs(int partition);

    String toJson();

    static Statement fromJson(String json) {
        throw new UnsupportedOperationException();
    }
}
