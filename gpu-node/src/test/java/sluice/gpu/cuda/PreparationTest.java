package sluice.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import sluice.gpu.cuda.memory.Granularity;
import sluice.groth16.params.Elimination;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.params.Shifts;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.sample.SampleCircuits.Spec;

/** Prepared parameters: the card's transform against the trapdoor's, and their proofs against the CPU prover's. */
class PreparationTest {
    private static final Spec TWO_TILES = new Spec(5, 8, 2, 0.3, 6, true);
    private static final Spec MOSTLY_SCALARS = new Spec(3, 24, 1, 0.9, 4, true);

    @TempDir
    Path folder;

    static Stream<Spec> circuits() {
        return CudaBackendTest.circuits();
    }

    static Stream<Spec> tinyCircuits() {
        return Stream.of(
                new Spec(1, 3, 1, 0.3, 2, false),
                TWO_TILES,
                new Spec(40, 10, 3, 0.3, 9, true),
                new Spec(3, 16, 2, 0.05, 2, true),
                MOSTLY_SCALARS);
    }

    @ParameterizedTest
    @MethodSource("circuits")
    void theyGiveTheCpuProversSums(Spec spec) {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case sample = preparedFromSeed(spec);
            check(cuda, sample, true);
        }
    }

    @ParameterizedTest
    @MethodSource("tinyCircuits")
    void theTransformGivesTheTrapdoorsFile(Spec spec) throws IOException {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            compareTransform(cuda, preparedFromSeed(spec));
        }
    }

    /** As a WindowPoSt is prepared. */
    @Test
    void variablesAreEliminatedWithoutShiftsAndForPartialWitnesses() throws IOException {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case sample = Case.of(MOSTLY_SCALARS, 1, cuda, folder).partial();
            assertThat(Elimination.of(sample.shape()).isEmpty()).isFalse();
            sample.prepareFromSeed(cuda);
            compareTransform(cuda, sample);
            check(cuda, sample, true);
        }
    }

    @ParameterizedTest
    @CsvSource({"13, 9, 0.1", "16, 22, 0.1", "17, 12, 0.9", "19, 14, 0.1", "22, 17, 0.1"})
    void andSoItDoesOnACard(int logDomain, int logTile, double scalarShare) throws IOException {
        Granularity sizes = new Granularity(96L << (logDomain - 3), 1 << logDomain, 1 << (logDomain - 4), 12, logTile);
        try (CudaBackend cuda = new CudaBackend(Cards.real(), 0, sizes)) {
            Case sample = Case.of(new Spec(6, (1 << logDomain) / 4 - 5, 3, scalarShare, 300, true), 1, cuda, folder);
            sample.prepareFromSeed(cuda);
            compareTransform(cuda, sample);
            check(cuda, sample, true);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, is not a prepared file",
        "18, 'has version 258, which this release cannot read'",
        "60, was made from other parameters"
    })
    void aHeadThatDoesNotFitIsNamedAndCostsNoProof(int changedByte, String complaint) throws IOException {
        Case sample = preparedFromSeed(TWO_TILES);
        flip(PreparedFile.beside(sample.parameters()), changedByte);
        assertRefusedAndBypassed(sample, complaint);
    }

    @Test
    void soIsATruncatedFile() throws IOException {
        Case sample = preparedFromSeed(TWO_TILES);
        Path prepared = PreparedFile.beside(sample.parameters());
        Files.write(prepared, Arrays.copyOf(Files.readAllBytes(prepared), 1000));
        assertRefusedAndBypassed(sample, "has 1000 bytes instead of");
    }

    @Test
    void soIsAShiftOutOfRange() throws IOException {
        Case sample = preparedFromSeed(TWO_TILES);
        Path prepared = PreparedFile.beside(sample.parameters());
        byte[] bytes = Files.readAllBytes(prepared);
        bytes[bytes.length - 1] = Shifts.MOST + 1;
        Files.write(prepared, bytes);
        assertRefusedAndBypassed(sample, "a shift is out of range");
    }

    @Test
    void aDamagedPointCostsNoProof() throws IOException {
        Case sample = preparedFromSeed(TWO_TILES);
        Path prepared = PreparedFile.beside(sample.parameters());
        flip(prepared, 130);
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            check(cuda, sample, false);
            assertThat(cuda.deviceMemory().used()).isZero();
        }
    }

    @Test
    void damagedParametersAreNamedAndLeaveNoFile() throws IOException {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case sample = Case.of(TWO_TILES, 0, cuda, folder);
            long last = CudaBackendTest.damageLastPoint(sample.parameters(), ParameterFile.Section.H);
            assertThatThrownBy(() -> transform(cuda, sample)).hasMessageContaining("point " + last + " of section h");
            assertThat(folder).isDirectoryNotContaining("glob:**.{prepared,partial}");
            assertThat(cuda.deviceMemory().used()).isZero();
        }
    }

    private Case preparedFromSeed(Spec spec) {
        try (CpuBackend cpu = new CpuBackend()) {
            Case sample = Case.of(spec, 1, cpu, folder);
            sample.prepareFromSeed(cpu);
            return sample;
        }
    }

    private void compareTransform(CudaBackend cuda, Case sample) throws IOException {
        Path prepared = PreparedFile.beside(sample.parameters());
        Path expected = Files.move(prepared, folder.resolve("expected"));
        transform(cuda, sample);
        assertThat(Files.mismatch(prepared, expected)).isEqualTo(-1);
    }

    private static void assertRefusedAndBypassed(Case sample, String complaint) {
        try (ParameterFile file = ParameterFile.open(sample.parameters());
                CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            assertThatThrownBy(() -> PreparedFile.open(file, sample.shape()))
                    .hasMessageContainingAll(
                            PreparedFile.beside(sample.parameters()).toString(), complaint, "params prepare");
            check(cuda, sample, false);
        }
    }

    /** Both with the least memory and with the most. */
    private static void check(CudaBackend cuda, Case sample, boolean prepared) {
        for (long allowed : new long[] {cuda.footprint(sample.shape()).leastDeviceBytes(), Long.MAX_VALUE}) {
            try (LoadedCircuit circuit = sample.loadOn(cuda, allowed)) {
                assertThat(circuit.isPrepared()).isEqualTo(prepared);
                sample.checkOn(circuit, Checkpoint.NONE);
            }
        }
    }

    private static void transform(CudaBackend cuda, Case sample) {
        try (ParameterFile file = ParameterFile.open(sample.parameters())) {
            cuda.prepare(sample.shape(), sample.shifts(), file, _ -> {});
        }
    }

    private static void flip(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 1;
        Files.write(file, bytes);
    }
}
