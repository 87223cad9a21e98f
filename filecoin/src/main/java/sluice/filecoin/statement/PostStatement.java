package sluice.filecoin.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Sha254;
import sluice.groth16.field.Fr;

/**
 * That the sectors are still stored.
 *
 * @param partitionIndex how many full partitions come before the first sector, unsigned. Only the first version of
 *     WindowPoSt depends on it
 * @param sectors by rising number, as the verifier orders them. A WinningPoSt has one
 */
public record PostStatement(
        RegisteredProof proof, long minerId, Fr randomness, int partitionIndex, List<Sector> sectors)
        implements Statement {

    /** A sector's unsigned number, and the commitment to its replica. */
    public record Sector(long number, Fr commR) {}

    /** The partitions that hold so many sectors. */
    public static int partitions(RegisteredProof proof, int sectors) {
        return Math.ceilDiv(sectors, proof.circuit().sectors());
    }

    @Override
    public int partitions() {
        return partitions(proof, sectors.size());
    }

    /** The challenged leaves of the sector at this place in the list. */
    public List<Long> challenges(int place) {
        int count = circuit().leavesPerSector();
        long first = 0;
        if (proof.version() == RegisteredProof.Version.WINDOW_V1) {
            first = (Integer.toUnsignedLong(partitionIndex) * circuit().sectors() + place) * count;
        }
        byte[] random = randomness.toBytes();
        byte[] sector = LittleEndian.bytes(sectors.get(place).number(), Long.BYTES);
        return LongStream.range(first, first + count)
                .mapToObj(index -> Sha254.sha256(random, sector, LittleEndian.bytes(index, Long.BYTES)))
                .map(digest ->
                        LittleEndian.view(digest).getLong() & (proof.size().nodes() - 1))
                .toList();
    }

    /** Each of the partition's slots, as a place in the list. A short partition repeats its last sector. */
    public IntStream places(int partition) {
        int slots = circuit().sectors();
        int first = Objects.checkIndex(partition, partitions()) * slots;
        return IntStream.range(first, first + slots).map(place -> Math.min(place, sectors.size() - 1));
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        List<Fr> inputs = new ArrayList<>();
        if (circuit().kind() == ProofKind.WINNING_POST) {
            Objects.checkIndex(partition, 1);
            challenges(0)
                    .forEach(leaf -> inputs.addAll(List.of(sectors.getFirst().commR(), Fr.of(leaf))));
            return inputs;
        }
        places(partition).forEach(place -> {
            inputs.add(sectors.get(place).commR());
            challenges(place).forEach(leaf -> inputs.add(Fr.of(leaf)));
        });
        return inputs;
    }
}
