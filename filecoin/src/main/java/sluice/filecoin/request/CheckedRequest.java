package sluice.filecoin.request;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.statement.Statement;
import sluice.groth16.field.Fr;

/** A request whose vanilla proofs all hold, so that every partition's witness will satisfy the circuit. */
public final class CheckedRequest {
    private final Statement statement;
    private final List<? extends PartitionInput> inputs;

    CheckedRequest(Statement statement, List<? extends PartitionInput> inputs) {
        this.statement = statement;
        this.inputs = inputs;
    }

    /** Parses and checks the request, or throws a {@link sluice.groth16.SluiceException} that says what is wrong. */
    public static CheckedRequest check(ProofRequest request) {
        throw new UnsupportedOperationException();
    }

    public CircuitId circuit() {
        return statement.circuit();
    }

    public int partitions() {
        return inputs.size();
    }

    public PartitionInput input(int partition) {
        return inputs.get(partition);
    }

    /** What {@link PartitionInput#fromBytes} reads. */
    public byte[] partitionInput(int partition) {
        return input(partition).toBytes();
    }

    /** As {@link Statement#publicInputs}. */
    public List<Fr> publicInputs(int partition) {
        return statement.publicInputs(partition);
    }

    public Statement statement() {
        return statement;
    }
}
