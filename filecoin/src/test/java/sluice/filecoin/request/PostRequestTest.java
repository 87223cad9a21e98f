package sluice.filecoin.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.filecoin.request.Requests.entries;
import static sluice.filecoin.request.Requests.refusal;
import static sluice.filecoin.request.Requests.withEntries;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.Vectors;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.input.MerklePath;
import sluice.filecoin.input.PostInput;
import sluice.filecoin.statement.PostStatement;
import sluice.filecoin.statement.PostStatement.Sector;
import sluice.filecoin.vanilla.MerkleProof;
import sluice.filecoin.vanilla.SectorProof;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

class PostRequestTest {
    private static final ProofRequest TWENTY = Fixtures.create(RegisteredProof.of(ProofKind.WINDOW_POST, 10), 1, 20);
    private static final ProofRequest MANY = Fixtures.create(RegisteredProof.of(ProofKind.WINDOW_POST, 10), 1, 64);

    @Test
    void twentySmallSectorsAreTenPartitions() {
        assertThat(TWENTY.partitions()).isEqualTo(10);
        assertThat(CheckedRequest.check(TWENTY).partitions()).isEqualTo(10);
    }

    @Test
    void aShortPartitionRepeatsItsLastSector() {
        PostInput input = (PostInput)
                CheckedRequest.check(Vectors.request("wpost-2k-v1-short")).input(0);
        assertThat(input.sectors()).hasSize(2).containsOnly(input.sectors().getFirst());
    }

    @Property(tries = 50, seed = "1")
    void everyDamagedSectorIsNamedAndNoOther(
            @ForAll @Size(min = 1, max = 6) Set<@IntRange(max = 19) Integer> places,
            @ForAll @IntRange(min = 64, max = 8 * 5680 - 1) int bit) {
        List<byte[]> entries = entries(TWENTY);
        places.forEach(place -> entries.get(place)[bit / 8] ^= (byte) (1 << bit % 8));
        List<Long> numbers = places.stream()
                .sorted()
                .map(entries::get)
                .map(SectorProof::readNumber)
                .toList();

        var faults =
                assertThrows(FaultySectorsException.class, () -> CheckedRequest.check(withEntries(TWENTY, entries)));
        assertThat(faults.sectors()).isEqualTo(numbers);
        assertThat(faults.getMessage())
                .hasLineCount(1)
                .contains(numbers.toString().replaceAll("[\\[\\]]", ""));
    }

    /** A changed bit is either named at once, with every other fault, or left for the prover's hashing to find. */
    @Property(tries = 30, seed = "1")
    void onlyHashingIsLeftToTheProver(@ForAll @IntRange(min = 64, max = 8 * 5680 - 1) int bit) {
        List<byte[]> entries = entries(MANY);
        entries.get(3)[bit / 8] ^= (byte) (1 << bit % 8);
        entries.getLast()[SectorProof.HEAD_BYTES - 8] ^= 1;
        ProofRequest request = withEntries(MANY, entries);
        List<Long> both = Stream.of(entries.get(3), entries.getLast())
                .map(SectorProof::readNumber)
                .toList();

        try {
            CheckedRequest quick = CheckedRequest.checkForProver(request);
            assertThat(quick.isWhole()).isFalse();
            assertThat(quick.input(1))
                    .isNotEqualTo(CheckedRequest.checkForProver(MANY).input(1));
        } catch (FaultySectorsException faults) {
            assertThat(faults.sectors()).isEqualTo(both);
        }
    }

    @Test
    void aSmallRequestIsCheckedWholeForAProverToo() {
        assertThat(CheckedRequest.checkForProver(TWENTY).isWhole()).isTrue();
        assertThat(CheckedRequest.checkForProver(MANY).input(5))
                .isEqualTo(CheckedRequest.check(MANY).input(5));
    }

    @Test
    void unsortedSectorsGiveTheSameProofAsSortedOnes() {
        for (String name : List.of("wpost-2k-v1-multi", "wpost-2k-v1_2-multi")) {
            ProofRequest sorted = Vectors.request(name);
            CheckedRequest reversed =
                    CheckedRequest.check(withEntries(sorted, entries(sorted).reversed()));
            assertThat(reversed.statement())
                    .isEqualTo(CheckedRequest.check(sorted).statement());
            assertThat(reversed.input(0)).isEqualTo(CheckedRequest.check(sorted).input(0));
        }
    }

    @Test
    void positionalChallengesThatWereDrawnInAnotherOrderAreRefused() {
        RegisteredProof type = RegisteredProof.of(ProofKind.WINDOW_POST, 5);
        ProofRequest request = Fixtures.create(type, 100, 2);
        Fr randomness = Fr.fromBytes(request.randomness());
        var unsorted =
                new PostStatement(type, 1000, randomness, 0, List.of(new Sector(9, Fr.ZERO), new Sector(4, Fr.ZERO)));
        List<byte[]> entries = List.of(emptySector(9, unsorted.challenges(0)), emptySector(4, unsorted.challenges(1)));
        assertThat(mistake(withEntries(request, entries))).startsWith("the sectors are not in rising order");
    }

    @Test
    void theOtherVersionIsNamed() {
        assertThat(mistake(Requests.withNumbers(eight(10), 5, 1000, 0, 0)))
                .startsWith("the vanilla proofs were made for proof type StackedDrgWindow2KiBV1_2 (10), but the request"
                        + " says StackedDrgWindow2KiBV1 (5)");
        assertThat(mistake(Requests.withNumbers(eight(5), 10, 1000, 0, 0)))
                .startsWith("the vanilla proofs were made for proof type StackedDrgWindow2KiBV1 (5)");
        assertThat(mistake(Requests.withNumbers(Vectors.request("wpost-2k-v1-second"), 10, 1000, 0, 0)))
                .contains("V1 (5)", "for partition 1");
    }

    @Test
    void leavingOutASectorDoesNotMakeTheLaterOnesFaulty() {
        List<byte[]> entries = entries(eight(5));
        entries.remove(3);
        assertThat(mistake(withEntries(eight(5), entries))).contains("in 4 of 7 sectors", "left out");
    }

    @Test
    void aProofFromAnotherDeadlineIsNotAFaultySector() {
        List<byte[]> entries = entries(TWENTY);
        entries.add(entries(Fixtures.create(RegisteredProof.of(ProofKind.WINDOW_POST, 10), 500, 1))
                .getFirst());
        assertThat(mistake(withEntries(TWENTY, entries))).contains("in 1 of 21 sectors: check its randomness");
        ProofRequest winning = Vectors.request("winning-2k");
        byte[] none = new byte[0];
        assertThat(mistake(Requests.withBytes(winning, TWENTY.randomness(), none, none, none)))
                .contains("randomness");
    }

    @Test
    void underTheWrongVersionOnlyTheDamagedSectorIsFaulty() {
        List<byte[]> entries = entries(eight(10));
        entries.get(2)[100] ^= 1;
        ProofRequest request = withEntries(Requests.withNumbers(eight(10), 5, 1000, 0, 0), entries);
        var faults = assertThrows(FaultySectorsException.class, () -> CheckedRequest.check(request));
        assertThat(faults.sectors()).containsExactly(SectorProof.readNumber(entries.get(2)));
        assertThat(faults.getMessage()).contains("made for proof type StackedDrgWindow2KiBV1_2");
    }

    @Test
    void theMinerChangesNoChallenge() {
        assertThat(CheckedRequest.check(Requests.withNumbers(TWENTY, 10, 7, 0, 0))
                        .publicInputs(0))
                .isEqualTo(CheckedRequest.check(TWENTY).publicInputs(0));
    }

    @Test
    void noOtherKindOrSizeMakesASectorFaulty() {
        for (String name : List.of("wpost-2k-v1_2-short", "winning-2k", "snap-2k")) {
            ProofRequest good = Vectors.request(name);
            for (ProofKind kind : List.of(ProofKind.WINDOW_POST, ProofKind.WINNING_POST)) {
                RegisteredProof.all(kind).stream()
                        .filter(type -> !type.circuit().equals(good.circuit()))
                        .map(type -> new ProofRequest(
                                kind,
                                type.number(),
                                1000,
                                0,
                                0,
                                TWENTY.randomness(),
                                good.commROld(),
                                good.commRNew(),
                                good.commDNew(),
                                good.payload()))
                        .forEach(request -> assertThat(mistake(request)).contains("check the proof type"));
            }
        }
    }

    @Test
    void refusesARepeatedSector() {
        List<byte[]> entries = entries(TWENTY);
        entries.add(entries.getFirst());
        assertThat(refusal(withEntries(TWENTY, entries))).isEqualTo("sector 2 is in the request twice");
    }

    @Test
    void onlyTheFirstVersionDependsOnThePartitionIndex() {
        assertThat(refusal(Requests.withNumbers(Vectors.request("wpost-2k-v1-second"), 5, 1000, 0, 0)))
                .startsWith("the vanilla proofs were made for partition 1, but the request says 0");
        ProofRequest later = Vectors.request("wpost-2k-v1_2-second");
        assertThat(CheckedRequest.check(Requests.withNumbers(later, 10, 1000, 0, 7))
                        .publicInputs(0))
                .isEqualTo(CheckedRequest.check(later).publicInputs(0));
    }

    @Test
    void wrongRandomnessDoesNotMakeSectorsFaulty() {
        byte[] randomness = new byte[32];
        assertThat(refusal(withRandomness(randomness))).startsWith("the vanilla proofs open other leaves");
        randomness[31] = (byte) 0xff;
        assertThat(refusal(withRandomness(randomness))).startsWith("randomness is not a canonical field element");
        assertThat(refusal(withRandomness(new byte[31]))).isEqualTo("randomness must have 32 bytes, but has 31");
    }

    @Test
    void refusesEntriesOfTheWrongLengthOrNumber() {
        byte[] entry = entries(TWENTY).getFirst();
        assertThat(refusal(withEntries(TWENTY, List.of(Arrays.copyOf(entry, 100)))))
                .contains("has 100 bytes", "truncated");
        assertThat(refusal(Requests.withNumbers(TWENTY, 13, 1000, 0, 0))).contains("the length of a wpost-2k one");
        assertThat(refusal(withEntries(TWENTY, List.of())))
                .endsWith("takes 1 to 16384 vanilla proofs, but this one has 0");
        assertThat(refusal(withEntries(TWENTY, Collections.nCopies(1 << 30, entry))))
                .contains("takes 1 to 16384");
        ProofRequest winning = Vectors.request("winning-2k");
        assertThat(refusal(withEntries(winning, List.of(entry, entry))))
                .endsWith("takes 1 vanilla proof, but this one has 2");
    }

    private static ProofRequest eight(int type) {
        return Fixtures.create(RegisteredProof.of(ProofKind.WINDOW_POST, type), 1, 8);
    }

    /** A refusal that calls no sector faulty. */
    private static String mistake(ProofRequest request) {
        var refusal = assertThrows(SluiceException.class, () -> CheckedRequest.check(request));
        assertThat(refusal).isNotInstanceOf(FaultySectorsException.class);
        return refusal.getMessage();
    }

    /** A sound 2 KiB sector whose leaves are all zero, opened at these leaves. */
    private static byte[] emptySector(long number, List<Long> leaves) {
        CircuitId circuit = TWENTY.circuit();
        Fr middle = Poseidon.hash(Collections.nCopies(8, Fr.ZERO));
        Fr root = Poseidon.hash(Collections.nCopies(8, middle));
        ByteBuffer siblings = ByteBuffer.allocate(14 * Fr.BYTES).position(7 * Fr.BYTES);
        Collections.nCopies(7, middle).forEach(node -> siblings.put(node.toBytes()));
        List<MerkleProof> paths = leaves.stream()
                .map(leaf ->
                        new MerkleProof(root, Fr.ZERO, new MerklePath(circuit.replicaTree(), leaf, siblings.array())))
                .toList();
        return new SectorProof(number, Poseidon.hash(Fr.ZERO, root), paths, Fr.ZERO, root).toBytes(circuit);
    }

    private static ProofRequest withRandomness(byte[] randomness) {
        return Requests.withBytes(TWENTY, randomness, new byte[0], new byte[0], new byte[0]);
    }
}
