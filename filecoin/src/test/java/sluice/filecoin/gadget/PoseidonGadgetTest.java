package sluice.filecoin.gadget;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.filecoin.hash.Poseidon;
import sluice.groth16.field.Fr;

class PoseidonGadgetTest {
    private final SplittableRandom random = new SplittableRandom(2);

    /** The row counts are those that neptune's and rust-fil-proofs' own tests assert. */
    @ParameterizedTest
    @CsvSource({"2, 311", "8, 505", "11, 598"})
    void agreesWithTheNativeHashAndSatisfiesItsRows(int arity, int rows) {
        Stream<List<Fr>> extremes = Stream.of(Fr.ZERO, Fr.ONE.negate()).map(value -> Collections.nCopies(arity, value));
        Stream<List<Fr>> drawn = Stream.generate(() ->
                        Stream.generate(() -> Fr.random(random)).limit(arity).toList())
                .limit(10);
        for (List<Fr> inputs : Stream.concat(extremes, drawn).toList()) {
            var run = Synthesized.of(cs -> PoseidonGadget.hash(cs, Num.allocate(cs, inputs)));
            assertThat(run.result().value()).isEqualTo(Poseidon.hash(inputs));
            assertThat(run.rows()).isEqualTo(rows);
            assertThat(run.shape().scalarAux()).isEqualTo(arity + rows);
            assertThat(run.isSatisfied()).isTrue();
        }
    }

    @Test
    void snapHashUsesItsOwnTag() {
        Fr left = Fr.random(random);
        Fr right = Fr.random(random);
        var run = Synthesized.of(cs -> PoseidonGadget.snapHash(cs, Num.allocate(cs, left), Num.allocate(cs, right)));
        assertThat(run.result().value()).isEqualTo(Poseidon.snapHash(left, right));
        assertThat(run.isSatisfied()).isTrue();
    }
}
