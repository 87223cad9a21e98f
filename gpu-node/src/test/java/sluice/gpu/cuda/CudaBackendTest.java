package sluice.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.memory.DeviceHeap;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.msm.BitMsm;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;
import sluice.groth16.shape.Witness;

/** The CUDA prover against the CPU one, which is itself held to bellperson's proofs. */
class CudaBackendTest {
    private static final CpuBackend CPU = new CpuBackend();

    @TempDir
    Path folder;

    @AfterAll
    static void closeCpu() {
        CPU.close();
    }

    static Stream<Spec> circuits() {
        return Stream.of(
                Spec.SMALL,
                new Spec(1, 40, 1, 0, 20, false),
                new Spec(63, 40, 2, 1, 20, true),
                new Spec(64, 70, 2, 0.1, 70, true),
                new Spec(65, 9, 45, 0.3, 5, false),
                Spec.filling(11));
    }

    @ParameterizedTest
    @MethodSource("circuits")
    void givesTheCpuProversSums(Spec spec) {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case sample = sample(spec, 1, CPU);
            try (LoadedCircuit circuit = sample.loadOn(cuda, Long.MAX_VALUE)) {
                sample.checkOn(circuit, Checkpoint.NONE);
            }
        }
    }

    /** The CPU prover's sums are those of the full witnesses. The second witness has wrong bits. */
    @ParameterizedTest
    @ValueSource(doubles = {0.3, 0.9})
    void aPartialWitnessIsSolvedAndAFalseOneGivesNoSums(double scalarShare) {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case full = sample(new Spec(6, 50, 3, scalarShare, 40, true), 3, CPU);
            Case sample = full.partial();
            assertThat(sample.shape().witnessLayout().scalarAux())
                    .isLessThan(full.shape().scalarAux());
            MemorySegment bits = sample.witnesses().get(1).bitmap();
            bits.fill((byte) -1);
            List<String> expected = new ArrayList<>(sample.expected());
            Collections.fill(expected.subList(3, 6), "");
            for (Backend backend : List.of(cuda, CPU)) {
                try (LoadedCircuit circuit = sample.loadOn(backend, Long.MAX_VALUE)) {
                    assertThat(Case.hex(circuit.prove(sample.witnesses(), Checkpoint.NONE)))
                            .isEqualTo(expected);
                }
            }
        }
    }

    /** (x + 2y)·1 = z is read from C. (x + 2y)·2 = w and (x + 2y)·x = 30 look like it, and must not be. */
    @Test
    void aRowThatPinsASumToAVariableGivesTheSameSums() {
        Matrix a = new Matrix(new int[] {0, 2, 4, 6}, new int[] {1, 2, 1, 2, 1, 2}, new int[] {0, 1, 0, 1, 0, 1});
        Matrix b = new Matrix(new int[] {0, 1, 2, 3}, new int[] {0, 0, 1}, new int[] {0, 1, 0});
        Matrix c = new Matrix(new int[] {0, 1, 2, 3}, new int[] {3, 4, 0}, new int[] {0, 0, 2});
        Template template = new Template(1, 0, 4, BitSet.valueOf(new long[] {15}), a, b, c);
        Shape shape = new Shape(
                List.of(Fr.ONE, Fr.of(2), Fr.of(30)), List.of(new Shape.Copy(template, new int[] {Shape.ONE})));
        MemorySegment bytes = Arena.ofAuto().allocate(shape.witnessLayout().bytes(), Long.BYTES);
        Fr half = Fr.of(2).inverse();
        List<Fr> scalars = List.of(Fr.ONE, Fr.of(5), half, Fr.of(6), Fr.of(12));
        for (int i = 0; i < scalars.size(); i++) {
            scalars.get(i).write(bytes, (long) i * Fr.BYTES);
        }
        Case sample = Case.of(shape, List.of(new Witness(shape.witnessLayout(), bytes)), CPU, folder);
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY);
                LoadedCircuit circuit = sample.loadOn(cuda, Long.MAX_VALUE)) {
            sample.checkOn(circuit, Checkpoint.NONE);
        }
    }

    @Test
    void witnessesShareTheSumsOverBitsInBatches() {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Granularity.STANDARD)) {
            Case sample = sample(new Spec(3, 25, 1, 0.1, 10, true), BitMsm.MOST_WITNESSES + 2, CPU);
            try (LoadedCircuit circuit = sample.loadOn(cuda, Long.MAX_VALUE)) {
                sample.checkOn(circuit, Checkpoint.NONE);
            }
        }
    }

    @Test
    void aBatchThatIsCutShortGivesTheSumsOfItsFirstWitnesses() {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Granularity.STANDARD)) {
            Case sample = sample(new Spec(3, 25, 1, 0.1, 10, true), 3, CPU);
            for (Backend backend : List.of(cuda, CPU)) {
                var twoOnly = new Checkpoint() {
                    private int asked;

                    @Override
                    public void before(Phase phase) {}

                    @Override
                    public boolean wantsMore() {
                        return asked++ == 0;
                    }
                };
                try (LoadedCircuit circuit = sample.loadOn(backend, Long.MAX_VALUE)) {
                    assertThat(Case.hex(circuit.prove(sample.witnesses(), twoOnly)))
                            .isEqualTo(sample.expected().subList(0, 6));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 20})
    void anyAllowanceGivesTheSameSumsOnACard(int logDomain) {
        Granularity sizes = new Granularity(96L << (logDomain - 3), 1 << logDomain, 1 << (logDomain - 4), 12, 0);
        try (CudaBackend cuda = new CudaBackend(Cards.real(), 0, sizes)) {
            Case sample = sample(Spec.filling(logDomain), 3, cuda);
            Backend.Footprint footprint = cuda.footprint(sample.shape());
            long least = footprint.leastDeviceBytes();
            long most = footprint.residentDeviceBytes();
            for (long allowed : new long[] {least, (least + most) / 2, most}) {
                try (LoadedCircuit circuit = sample.loadOn(cuda, allowed)) {
                    assertThat(cuda.deviceMemory().used())
                            .isEqualTo(circuit.deviceBytes())
                            .isLessThanOrEqualTo(allowed);
                    assertThat(circuit.hostBytes() == 0).isEqualTo(allowed == most);
                    sample.checkOn(circuit, Checkpoint.NONE);
                }
            }
        }
    }

    @Test
    void generatesTheCpuProversParameterFile() {
        Shape shape = SampleCircuits.generate(Spec.SMALL, 1).shape();
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            assertThat(Case.generate(shape, cuda, folder)).hasSameBinaryContentAs(Case.generate(shape, CPU, folder));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H", "L", "A", "B_G2"})
    void aDamagedPointIsNamedAndNothingStaysAllocated(Section section) throws IOException {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case sample = sample(Spec.SMALL, 0, CPU);
            long last = damageLastPoint(sample.parameters(), section);
            assertThatThrownBy(() -> sample.loadOn(cuda, Long.MAX_VALUE))
                    .isInstanceOf(SluiceException.class)
                    .hasMessageContainingAll(
                            sample.parameters().toString(), "point " + last + " of section " + section);
            assertThat(cuda.deviceMemory().used()).isZero();
        }
    }

    @Test
    void theLimitRefusesWhatDoesNotFit() {
        Case sample = sample(Spec.SMALL, 0, CPU);
        long least;
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            least = cuda.footprint(sample.shape()).leastDeviceBytes();
        }
        try (CudaBackend cuda = new CudaBackend(Cards.any(), CudaDevice.DRIVER_BYTES + least, Cards.TINY)) {
            try (LoadedCircuit _ = sample.loadOn(cuda, Long.MAX_VALUE)) {
                assertThatThrownBy(() -> sample.loadOn(cuda, Long.MAX_VALUE))
                        .isInstanceOf(OutOfDeviceMemoryException.class);
            }
            assertThat(cuda.deviceMemory().peak()).isEqualTo(least);
            assertThat(cuda.deviceMemory().used()).isZero();
        }
    }

    @Test
    void aCheckpointMayCancelOrProveAnotherCircuit() {
        try (CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case sealing = sample(Spec.SMALL, 1, CPU);
            Case urgent = sample(new Spec(2, 8, 1, 0.5, 4, true), 1, CPU);
            try (LoadedCircuit first = sealing.loadOn(cuda, Long.MAX_VALUE);
                    LoadedCircuit second = urgent.loadOn(cuda, Long.MAX_VALUE)) {
                Checkpoint cancelling = phase -> {
                    if (phase == Phase.QUOTIENT_SUM) {
                        throw new CancellationException();
                    }
                };
                assertThatThrownBy(() -> first.prove(sealing.witnesses(), cancelling))
                        .isInstanceOf(CancellationException.class);

                List<Phase> seen = new ArrayList<>();
                sealing.checkOn(first, phase -> {
                    if (!seen.contains(phase)) {
                        seen.add(phase);
                        urgent.checkOn(second, Checkpoint.NONE);
                    }
                });
                assertThat(seen)
                        .containsExactly(
                                Phase.UPLOAD, Phase.ROWS, Phase.TRANSFORMS, Phase.QUOTIENT_SUM, Phase.WITNESS_SUMS);
            }
        }
    }

    @Test
    void twoHundredProofsTakeNoMoreOfACard() {
        try (CudaBackend cuda = new CudaBackend(Cards.real(), 0, Granularity.STANDARD)) {
            Case sample = sample(Spec.SMALL, 1, CPU);
            long[] free = new long[200];
            for (int i = 0; i < free.length; i++) {
                try (LoadedCircuit circuit = sample.loadOn(cuda, Long.MAX_VALUE)) {
                    sample.checkOn(circuit, Checkpoint.NONE);
                }
                free[i] = DeviceHeap.freeBytes();
            }
            assertThat(free[free.length - 1]).isEqualTo(free[0]);
        }
    }

    private Case sample(Spec spec, int witnessCount, Backend generator) {
        return Case.of(spec, witnessCount, generator, folder);
    }

    static long damageLastPoint(Path parameters, Section section) throws IOException {
        byte[] bytes = Files.readAllBytes(parameters);
        try (ParameterFile file = ParameterFile.open(parameters)) {
            long after = Arrays.stream(Section.values())
                    .filter(other -> other.compareTo(section) > 0)
                    .mapToLong(other -> Integer.BYTES + file.count(other) * other.pointBytes())
                    .sum();
            bytes[(int) (bytes.length - after - 5)] ^= 1;
            Files.write(parameters, bytes);
            return file.count(section) - 1;
        }
    }
}
