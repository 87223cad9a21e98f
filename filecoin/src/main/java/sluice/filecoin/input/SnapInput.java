package sluice.filecoin.input;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.groth16.field.Fr;

/** One partition of a SnapDeals update. */
public record SnapInput(
        CircuitId circuit,
        int partition,
        Fr commROld,
        Fr commDNew,
        Fr commRNew,
        Fr commC,
        Fr rootROld,
        Fr rootRNew,
        List<Fr> apexLeaves,
        List<Challenge> challenges)
        implements PartitionInput {
    /** A challenged node in the three trees. The data path is whole: it goes on past the apex to comm_d_new. */
    public record Challenge(Opening oldReplica, Opening newData, Opening newReplica) {}

    /** The first public input: the partition's index, and above it one bit that selects h. */
    public static long partitionAndSelector(CircuitId circuit, int partition) {
        int selected = circuit.highBitChoices().indexOf(circuit.highBits());
        return partition | 1L << (circuit.partitionBits() + selected);
    }

    public long partitionAndSelector() {
        return partitionAndSelector(circuit, partition);
    }
}
