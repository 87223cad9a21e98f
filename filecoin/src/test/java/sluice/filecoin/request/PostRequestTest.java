package sluice.filecoin.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.filecoin.request.Requests.entries;
import static sluice.filecoin.request.Requests.refusal;
import static sluice.filecoin.request.Requests.withEntries;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.Vectors;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.input.PostInput;
import sluice.filecoin.vanilla.SectorProof;

class PostRequestTest {
    private static final ProofRequest TWENTY = Fixtures.create(RegisteredProof.of(ProofKind.WINDOW_POST, 10), 1, 20);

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
        List<byte[]> entries = entries(request);
        entries.getLast()[0] = 1;
        assertThat(refusal(withEntries(request, entries))).startsWith("the sectors are not in rising order");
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
                .endsWith("check its randomness, proof type and partition index");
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

    private static ProofRequest withRandomness(byte[] randomness) {
        return Requests.withBytes(TWENTY, randomness, new byte[0], new byte[0], new byte[0]);
    }
}
