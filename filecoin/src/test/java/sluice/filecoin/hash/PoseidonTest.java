package sluice.filecoin.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.Vectors;
import sluice.groth16.field.Fr;

class PoseidonTest {
    @Test
    void agreesWithNeptune() {
        assertThat(Vectors.json("poseidon.json")).isNotEmpty().allSatisfy(vector -> {
            List<Fr> preimage = Vectors.elements(vector.get("preimage"));
            Fr digest = vector.get("tag").asText().equals("snap")
                    ? Poseidon.snapHash(preimage.getFirst(), preimage.getLast())
                    : Poseidon.hash(preimage);
            assertThat(digest).isEqualTo(Vectors.element(vector.get("digest")));
        });
    }

    /** The largest and smallest values are the likeliest to upset a carry or a reduction. */
    @ParameterizedTest
    @ValueSource(ints = {2, 8, 11})
    void agreesWithTheTextbookRounds(int arity) {
        Random random = new Random(arity);
        PlainPoseidon plain = new PlainPoseidon(arity);
        for (int trial = 0; trial < 40; trial++) {
            List<Fr> inputs = Stream.generate(
                            () -> random.nextBoolean() ? Fr.random(random) : Fr.of(random.nextInt(-2, 2)))
                    .limit(arity)
                    .toList();
            assertThat(Poseidon.hash(inputs)).isEqualTo(plain.hash(inputs));
        }
    }

    /** Poseidon as first defined: no folded constants and no sparse matrices. */
    private static final class PlainPoseidon {
        private final Fr[][] mds;
        private final Fr[][] keys;

        PlainPoseidon(int arity) {
            int partialRounds = PoseidonConstants.of(arity).partialRounds();
            Grain grain = new Grain(arity + 1, 8, partialRounds);
            mds = Matrices.cauchy(arity + 1);
            keys = new Fr[8 + partialRounds][arity + 1];
            for (Fr[] round : keys) {
                Arrays.setAll(round, _ -> grain.nextElement());
            }
        }

        Fr hash(List<Fr> inputs) {
            Fr[] state = Stream.concat(Stream.of(Poseidon.merkleTag(inputs.size())), inputs.stream())
                    .toArray(Fr[]::new);
            for (int round = 0; round < keys.length; round++) {
                boolean full = round < 4 || round >= keys.length - 4;
                for (int i = 0; i < state.length; i++) {
                    state[i] = state[i].add(keys[round][i]).pow(full || i == 0 ? 5 : 1);
                }
                state = Matrices.apply(mds, state);
            }
            return state[1];
        }
    }
}
