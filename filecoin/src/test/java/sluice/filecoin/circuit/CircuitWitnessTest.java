package sluice.filecoin.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.CircuitId;
import sluice.filecoin.Vectors;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.groth16.SluiceException;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.shape.Rows;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Solver;
import sluice.groth16.shape.Witness;

class CircuitWitnessTest {
    @AutoClose
    private final Arena arena = Arena.ofShared();

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("sluice.filecoin.circuit.CircuitShapeTest#small")
    void fixturesOfSmallCircuitsSatisfyEveryRow(CircuitId circuit) {
        assertLastPartitionHolds(fixture(circuit));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("sluice.filecoin.circuit.CircuitShapeTest#large")
    void fixturesOfLargeCircuitsSatisfyEveryRow(CircuitId circuit) {
        assertLastPartitionHolds(fixture(circuit));
    }

    @ParameterizedTest
    @MethodSource("sluice.filecoin.Vectors#requestNames")
    void officiallyMadeInputsGiveTheOfficialPublicInputs(String name) {
        CheckedRequest request = CheckedRequest.check(Vectors.request(name));
        JsonNode official = Vectors.json("requests/" + name + "/public-inputs.json");
        assertThat(official).hasSize(request.partitions());
        for (int partition = 0; partition < request.partitions(); partition++) {
            Witness witness = synthesize(request.circuit(), request.partitionInput(partition), -1, Runnable::run);
            assertThat(witness.publicInputs()).isEqualTo(Vectors.elements(official.get(partition)));
        }
    }

    @ParameterizedTest
    @MethodSource("officialRequestsOf2KiB")
    void officiallyMadeInputsOf2KiBSatisfyEveryRow(String name) {
        assertLastPartitionHolds(CheckedRequest.check(Vectors.request(name)));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"porep-8m-v1_1", "snap-8m"})
    void officiallyMadeInputsOf8MiBSatisfyEveryRow(String name) {
        assertLastPartitionHolds(CheckedRequest.check(Vectors.request(name)));
    }

    /** The last sibling of the last path is the end of every kind's input. */
    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k", "winning-2k"})
    void aChangedSiblingBreaksARowOfTheLastCopy(CircuitId circuit) {
        byte[] input = fixture(circuit).partitionInput(0);
        input[input.length - 32] ^= 1;
        Shape shape = Circuits.shape(circuit);
        assertThat(firstUnsatisfied(shape, synthesize(circuit, input, 0, Runnable::run))
                        .orElseThrow())
                .isGreaterThan(shape.placements().getLast().firstRow());
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "winning-8m", "wpost-8m"})
    void aWitnessDependsNeitherOnThreadsNorOnWhatTheBufferHeld(CircuitId circuit) {
        byte[] input = fixture(circuit).partitionInput(0);
        Witness alone = synthesize(circuit, input, 0, Runnable::run);
        Witness shared = synthesize(circuit, input, -1, ForkJoinPool.commonPool());
        assertThat(shared.bytes().mismatch(alone.bytes())).isEqualTo(-1);
    }

    @Test
    void anInputOfAnotherCircuitIsRefused() {
        byte[] input = fixture(CircuitId.parse("wpost-2k")).partitionInput(0);
        assertThatThrownBy(() -> synthesize(CircuitId.parse("wpost-8m"), input, 0, Runnable::run))
                .isInstanceOf(SluiceException.class)
                .hasMessage("the partition input is for wpost-2k, not wpost-8m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-32g", "wpost-32g", "wpost-64g"})
    void aFullSizeWitnessTakesAtMost80Megabytes(CircuitId circuit) {
        assertThat(Circuits.layout(circuit).bytes()).isLessThanOrEqualTo(80_000_000);
    }

    static Stream<String> officialRequestsOf2KiB() throws IOException {
        return Vectors.requestNames().stream().filter(name -> name.contains("-2k"));
    }

    private void assertLastPartitionHolds(CheckedRequest request) {
        int partition = request.partitions() - 1;
        Witness witness =
                synthesize(request.circuit(), request.partitionInput(partition), -1, ForkJoinPool.commonPool());
        assertThat(witness.publicInputs()).isEqualTo(request.publicInputs(partition));
        assertThat(firstUnsatisfied(Circuits.shape(request.circuit()), witness)).isEmpty();
    }

    private OptionalInt firstUnsatisfied(Shape shape, Witness witness) {
        return Rows.firstUnsatisfied(shape, Solver.complete(shape, witness, arena));
    }

    private Witness synthesize(CircuitId circuit, byte[] input, int staleByte, Executor helpers) {
        MemorySegment target =
                NativeMemory.allocate(arena, Circuits.layout(circuit).bytes()).fill((byte) staleByte);
        return Circuits.synthesize(circuit, input, target, helpers, () -> {});
    }

    private static CheckedRequest fixture(CircuitId circuit) {
        return CheckedRequest.check(Fixtures.create(circuit, 1));
    }
}
