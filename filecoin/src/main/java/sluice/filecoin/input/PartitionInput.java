package sluice.filecoin.input;

import sluice.filecoin.CircuitId;

/** All that a circuit needs to compute the witness of one partition. Its bytes travel from gateway to synthesis. */
public sealed interface PartitionInput permits PoRepInput, SnapInput, PostInput {
    CircuitId circuit();

    /** Reads what {@link #toBytes} wrote. Another version, or another length than the circuit's, is refused. */
    static PartitionInput fromBytes(byte[] bytes) {
        return new InputReader(bytes).read();
    }

    /** The length of {@link #toBytes} for every input of the circuit. */
    static int byteLength(CircuitId circuit) {
        return InputWriter.length(circuit);
    }

    default byte[] toBytes() {
        return new InputWriter(circuit()).write(this);
    }
}
