package sluice.filecoin.statement;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.input.SnapInput;
import sluice.groth16.field.Fr;

/** That the replica under comm_r_new is the one under comm_r_old with the data under comm_d_new added (FIP-0019). */
public record SnapStatement(RegisteredProof proof, Fr commROld, Fr commRNew, Fr commDNew) implements Statement {

    /** The nodes that the partition opens: its own index on top, and below that, bits cut from digests of comm_r_new. */
    public List<Long> challenges(int partition) {
        CircuitId circuit = circuit();
        Objects.checkIndex(partition, partitions());
        int bits = proof.size().nodeBits() - circuit.partitionBits();
        int perDigest = (Fr.BITS - 1) / bits;
        long digestIndex = (long) partition * Math.ceilDiv(circuit.challenges(), perDigest);
        List<Long> nodes = new ArrayList<>();
        while (nodes.size() < circuit.challenges()) {
            BigInteger digest =
                    Poseidon.snapHash(commRNew, Fr.of(digestIndex++)).toBigInteger();
            for (int i = 0; i < perDigest; i++) {
                long low = digest.shiftRight(i * bits).longValue() & ((1L << bits) - 1);
                nodes.add((long) partition << bits | low);
            }
        }
        return nodes.subList(0, circuit.challenges());
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        long packed = SnapInput.partitionAndSelector(circuit(), Objects.checkIndex(partition, partitions()));
        return List.of(Fr.of(packed), commROld, commDNew, commRNew);
    }
}
