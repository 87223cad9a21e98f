package sluice.filecoin.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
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
}
