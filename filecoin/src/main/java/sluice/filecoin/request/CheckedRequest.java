package sluice.filecoin.request;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.statement.Description;
import sluice.filecoin.statement.Statement;
import sluice.groth16.field.Fr;

/**
 * A request whose vanilla proofs all hold, so that every partition's witness will satisfy the circuit. Only if it is not
 * {@linkplain #isWhole whole} may a path still turn out not to lead to its root.
 */
public final class CheckedRequest {
    private final Statement statement;
    private final List<? extends PartitionInput> inputs;
    private final boolean whole;

    CheckedRequest(Statement statement, List<? extends PartitionInput> inputs) {
        this(statement, inputs, true);
    }

    CheckedRequest(Statement statement, List<? extends PartitionInput> inputs, boolean whole) {
        this.whole = whole;
        this.statement = statement;
        this.inputs = inputs;
    }

    /**
     * Parses and checks the request, or throws a {@link sluice.groth16.SluiceException} that says what is wrong. The
     * hashing runs as parallel streams: on the caller's fork-join pool if it has one, otherwise on the common pool.
     */
    public static CheckedRequest check(ProofRequest request) {
        return switch (request.kind()) {
            case POREP -> PoRepCheck.run(request);
            case SNAP -> SnapCheck.run(request);
            case WINDOW_POST, WINNING_POST -> PostCheck.run(request);
        };
    }

    /**
     * As {@link #check}, but it leaves the hashing of a large WindowPoSt to the prover, which must do that anyway. If the
     * prover then gives no proof, {@link #check} says whether the request is to blame.
     */
    public static CheckedRequest checkForProver(ProofRequest request) {
        return request.kind() == ProofKind.WINDOW_POST ? PostCheck.runWithoutHashes(request) : check(request);
    }

    /** Whether nothing was left to the prover. */
    public boolean isWhole() {
        return whole;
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

    /** What the request holds, and which leaves it opens. */
    public Description describe() {
        return new Description(statement);
    }
}
