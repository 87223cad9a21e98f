package sluice.filecoin.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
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

    @ParameterizedTest
    @MethodSource("large")
    void largeCircuitsHaveTheOfficialCounts(CircuitId circuit) {
        assertCounts(circuit, Circuits.shape(circuit));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("large")
    void largeCircuitsHaveTheOfficialHash(CircuitId circuit) {
        assertCountsAndHash(circuit);
    }

    private static void assertCountsAndHash(CircuitId circuit) {
        Shape shape = Circuits.shape(circuit);
        assertCounts(circuit, shape);
        assertThat(ShapeHash.of(shape))
                .isEqualTo(official(circuit).required("hash").asText());
    }

    private static void assertCounts(CircuitId circuit, Shape shape) {
        JsonNode official = official(circuit);
        assertThat(shape.inputs()).isEqualTo(official.required("inputs").asInt());
        assertThat(shape.aux()).isEqualTo(official.required("aux").asInt());
        assertThat(shape.constraints())
                .isEqualTo(official.required("constraints").asInt());
        assertThat(Circuits.layout(circuit)).isEqualTo(shape.witnessLayout());
    }

    private static JsonNode official(CircuitId circuit) {
        return Vectors.json("circuits.json").required(circuit.toString());
    }
}
