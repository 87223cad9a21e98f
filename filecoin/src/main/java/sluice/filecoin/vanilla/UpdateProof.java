package sluice.filecoin.vanilla;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.groth16.field.Fr;

/** One partition's vanilla SnapDeals proof (the official {@code PartitionProof}). */
public record UpdateProof(Fr commC, List<Fr> apexLeaves, List<Challenge> challenges) {
    /** A challenged node in the three trees. */
    public record Challenge(MerkleProof oldReplica, MerkleProof newData, MerkleProof newReplica) {}

    /** Parses an entry whose {@linkplain Bincode#requireLength length is right}. */
    public static UpdateProof read(CircuitId circuit, byte[] entry) {
        Bincode in = new Bincode(entry);
        return new UpdateProof(
                in.readElement(),
                in.readList(circuit.apexLeaves(), in::readElement),
                in.readList(
                        circuit.challenges(),
                        () -> new Challenge(
                                in.readMerkleProof(circuit.replicaTree()),
                                in.readMerkleProof(circuit.dataTree()),
                                in.readMerkleProof(circuit.replicaTree()))));
    }

    public byte[] toBytes(CircuitId circuit) {
        byte[] entry = new byte[length(circuit)];
        Bincode out = new Bincode(entry);
        out.writeElement(commC);
        out.writeList(apexLeaves, out::writeElement);
        out.writeList(challenges, challenge -> {
            out.writeMerkleProof(challenge.oldReplica());
            out.writeMerkleProof(challenge.newData());
            out.writeMerkleProof(challenge.newReplica());
        });
        return entry;
    }

    static int length(CircuitId circuit) {
        int challenge =
                2 * Bincode.merkleProofLength(circuit.replicaTree()) + Bincode.merkleProofLength(circuit.dataTree());
        return 2 * Long.BYTES + (1 + circuit.apexLeaves()) * Fr.BYTES + circuit.challenges() * challenge;
    }
}
