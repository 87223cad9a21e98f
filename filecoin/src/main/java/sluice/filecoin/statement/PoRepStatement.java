package sluice.filecoin.statement;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Sha254;
import sluice.groth16.field.Fr;

/** That comm_r commits to this miner's sealed copy of the data under comm_d. */
public record PoRepStatement(
        RegisteredProof proof, long minerId, long sectorNumber, Fr commR, Fr commD, Bytes32 ticket, Bytes32 seed)
        implements Statement {

    /** The same claim under another seal type. */
    public PoRepStatement as(RegisteredProof type) {
        return new PoRepStatement(type, minerId, sectorNumber, commR, commD, ticket, seed);
    }

    /** What makes this copy unlike any other: it goes into every label. */
    public Fr replicaId() {
        byte[] sector = ByteBuffer.allocate(Long.BYTES).putLong(sectorNumber).array();
        return Sha254.hash(proverId(), sector, ticket.bytes(), commD.toBytes(), StackedGraph.porepId(proof));
    }

    /** The nodes that the partition opens. Node 0 has no parents and is never one of them. */
    public List<Long> challenges(int partition) {
        int count = circuit().challenges();
        int first = Objects.checkIndex(partition, partitions()) * count;
        return IntStream.range(first, first + count)
                .mapToObj(draws())
                .map(draw -> 1 + LittleEndian.remainder(draw, proof.size().nodes() - 1))
                .toList();
    }

    /** A challenge appears four times: for its path in tree D, inside its labels, and for its paths in R and C. */
    @Override
    public List<Fr> publicInputs(int partition) {
        StackedGraph graph = new StackedGraph(proof);
        List<Fr> inputs = new ArrayList<>(List.of(replicaId(), commD, commR));
        for (long node : challenges(partition)) {
            inputs.add(Fr.of(node));
            graph.parents(node).forEach(parent -> inputs.add(Fr.of(parent)));
            inputs.addAll(Collections.nCopies(3, Fr.of(node)));
        }
        return inputs;
    }

    private IntFunction<byte[]> draws() {
        Fr replicaId = replicaId();
        if (proof.version() == RegisteredProof.Version.SEAL_SYNTHETIC) {
            return new SyntheticChallenges(proof.size().nodes(), replicaId, commR, seed)::draw;
        }
        return index -> Sha254.sha256(replicaId.toBytes(), seed.bytes(), LittleEndian.bytes(index, Integer.BYTES));
    }

    /** The payload of the miner's ID address, which is its number as unsigned LEB128, padded with zeros. */
    private byte[] proverId() {
        ByteBuffer id = ByteBuffer.allocate(32);
        long rest = minerId;
        while (rest >>> 7 != 0) {
            id.put((byte) (rest | 0x80));
            rest >>>= 7;
        }
        return id.put((byte) rest).array();
    }
}
