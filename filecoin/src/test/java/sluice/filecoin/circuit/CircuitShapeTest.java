package sluice.filecoin.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import sluice.filecoin.CircuitId;
import sluice.filecoin.Vectors;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.ShapeHash;

/** Compares the shapes with what the official crates synthesize. */
class CircuitShapeTest {
    /** Hashing takes about a second for each million variables. */
    private static final int QUICK_AUX = 3_000_000;

    static Stream<CircuitId> small() {
        return CircuitId.all().stream()
                .filter(circuit -> Circuits.layout(circuit).aux() <= QUICK_AUX);
    }

    static Stream<CircuitId> large() {
        return CircuitId.all().stream()
                .filter(circuit -> Circuits.layout(circuit).aux() > QUICK_AUX);
    }

    @ParameterizedTest
    @MethodSource("small")
    void smallCircuitsHaveTheOfficialCountsAndHash(CircuitId circuit) {
        assertCountsAndHash(circuit);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "porep-8m, 40, 3842449, 3844929",
        "porep-512m, 40, 4420837, 4423433",
        "porep-32g, 328, 130169893, 130278541",
        "porep-64g, 328, 131076643, 131185849",
        "snap-8m, 5, 9998039, 10007503",
        "snap-512m, 5, 57401314, 57450479",
        "snap-32g, 5, 80978488, 81049499",
        "snap-64g, 5, 84931220, 85006101",
        "wpost-32g, 25840, 126902376, 125279217",
        "wpost-64g, 25301, 131500200, 129887900"
    })
    void largeCircuitsHaveTheirCounts(CircuitId circuit, int inputs, int aux, int constraints) {
        assertCounts(circuit, Circuits.shape(circuit), inputs, aux, constraints);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("large")
    void largeCircuitsHaveTheOfficialHash(CircuitId circuit) {
        assertCountsAndHash(circuit);
    }

    private static void assertCountsAndHash(CircuitId circuit) {
        JsonNode official = Vectors.json("circuits.json").required(circuit.toString());
        Shape shape = Circuits.shape(circuit);
        assertCounts(
                circuit,
                shape,
                official.required("inputs").asInt(),
                official.required("aux").asInt(),
                official.required("constraints").asInt());
        assertThat(ShapeHash.of(shape)).isEqualTo(official.required("hash").asText());
    }

    private static void assertCounts(CircuitId circuit, Shape shape, int inputs, int aux, int constraints) {
        assertThat(shape.inputs()).isEqualTo(inputs);
        assertThat(shape.aux()).isEqualTo(aux);
        assertThat(shape.constraints()).isEqualTo(constraints);
        assertThat(Circuits.layout(circuit)).isEqualTo(shape.witnessLayout());
    }
}
