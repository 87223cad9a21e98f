package sluice.groth16.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.groth16.SampleProofs;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Sample;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Witness;

@Timeout(120)
class CpuBackendTest {
    private static final Sample SMALL = SampleCircuits.generate(Spec.SMALL, 1);

    /** With slices of no length, a checkpoint comes after every round of tasks. */
    @AutoClose
    private final CpuBackend backend = new CpuBackend(3, Duration.ZERO);

    @TempDir
    private Path folder;

    static Stream<Spec> specs() {
        return Stream.of(
                new Spec(1, 20, 2, 0.5, 10, false),
                new Spec(63, 12, 2, 0.5, 30, true),
                new Spec(64, 12, 2, 0.5, 30, true),
                new Spec(65, 12, 2, 0.5, 30, true),
                new Spec(65, 12, 2, 0.5, 30, false),
                new Spec(3, 33, 2, 0, 20, true),
                new Spec(3, 33, 2, 1, 0, true),
                new Spec(1, 1, 0, 0, 0, false),
                new Spec(1, 0, 0, 0, 1, false),
                new Spec(4, 28, 1, 0.3, 5, true), // Fills its domain exactly.
                new Spec(5, 28, 1, 0.3, 5, true));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void agreesWithTheNaiveProver(Spec spec) {
        Sample sample = SampleCircuits.generate(spec, 7);
        Witness witness = sample.witness(8);
        try (ParameterFile file = ParameterFile.open(SampleProofs.generate(sample.shape(), 9, folder));
                LoadedCircuit circuit = backend.load(sample.shape(), file, 0, Checkpoint.NONE)) {
            GroupSums sums = SampleProofs.prove(circuit, witness);

            assertThat(Proof.unblinded(sums, file.verifyingKey()))
                    .contains(new NaiveProver(sample.shape(), file).prove(witness));
            assertThat(new Verifier(file.verifyingKey()).finish(sums, witness.publicInputs()))
                    .isPresent();
        }
    }

    @Test
    void provesWithBasesAbsentAtBothEnds() {
        Spec spec = new Spec(2, 10, 2, 1, 0, true);
        Sample sample = Stream.iterate(0, seed -> seed + 1)
                .map(seed -> SampleCircuits.generate(spec, seed))
                .filter(candidate -> {
                    Densities used = Densities.of(candidate.shape());
                    return Stream.of(used.auxA(), used.auxB())
                            .noneMatch(side -> side.isEmpty() || side.get(0) || side.get(29));
                })
                .findFirst()
                .orElseThrow();

        assertProves(sample);
    }

    /** Large enough for several stretches of the generator, reads of the file, and levels above the cache's. */
    @Test
    void provesWithBasesAbsentAcrossChunks() {
        assertProves(SampleCircuits.generate(new Spec(9, 4100, 3, 0.2, 3000, true), 2));
    }

    @Test
    void anUnsatisfiedWitnessFailsTheCheck() {
        Path params = SampleProofs.generate(SMALL.shape(), 1, folder);
        Witness witness = SMALL.witness(1);
        long lastScalar = witness.layout().bitmapOffset() - 32;
        witness.bytes().set(ValueLayout.JAVA_LONG, lastScalar, 12345);
        try (LoadedCircuit circuit = SampleProofs.load(backend, SMALL.shape(), params)) {
            GroupSums sums = SampleProofs.prove(circuit, witness);

            assertThat(new Verifier(SampleProofs.keyOf(params)).finish(sums, witness.publicInputs()))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H", "L", "A", "B_G2"})
    void aFlippedBitInALoadedSectionNamesTheFile(Section section) throws IOException {
        Path params = SampleProofs.generate(SMALL.shape(), 1, folder);
        byte[] good = Files.readAllBytes(params);
        int start = good.length;
        long count;
        try (ParameterFile file = ParameterFile.open(params)) {
            count = file.count(section);
            for (Section later : EnumSet.range(section, Section.B_G2)) {
                start -= (int) file.count(later) * later.pointBytes() + (later == section ? 0 : 4);
            }
        }
        int lastBit = (int) count * section.pointBytes() * 8 - 1;
        // The three flags, a bit of x, a bit of y, and the section's very last bit.
        for (int bit : new int[] {0, 1, 2, 100, section.pointBytes() * 6, lastBit}) {
            byte[] damaged = good.clone();
            damaged[start + bit / 8] ^= (byte) (0x80 >> (bit % 8));
            Files.write(params, damaged);

            assertThatThrownBy(() -> SampleProofs.load(backend, SMALL.shape(), params))
                    .isInstanceOf(SluiceException.class)
                    .hasMessageContaining(params.toString())
                    .hasMessageContaining("point " + (bit == lastBit ? count - 1 : 0) + " of section " + section);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ROWS", "TRANSFORMS", "QUOTIENT_SUM", "WITNESS_SUMS"})
    void provesAgainAfterACancel(Phase cancelled) {
        Witness witness = SMALL.witness(1);
        try (LoadedCircuit circuit =
                SampleProofs.load(backend, SMALL.shape(), SampleProofs.generate(SMALL.shape(), 1, folder))) {
            GroupSums expected = SampleProofs.prove(circuit, witness);

            assertThatThrownBy(() -> circuit.prove(List.of(witness), phase -> {
                        if (phase == cancelled) {
                            throw new CancellationException();
                        }
                    }))
                    .isInstanceOf(CancellationException.class);
            assertThat(SampleProofs.prove(circuit, witness))
                    .usingRecursiveComparison()
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void anotherCircuitProvesInsideEveryCheckpoint(int threads) {
        Sample urgent = SampleCircuits.generate(new Spec(2, 3, 0, 0.5, 2, true), 3);
        Path urgentParams = SampleProofs.generate(urgent.shape(), 2, folder.resolve("urgent"));
        Verifier urgentVerifier = new Verifier(SampleProofs.keyOf(urgentParams));
        Set<Phase> phases = EnumSet.noneOf(Phase.class);
        List<GroupSums> urgentSums = new ArrayList<>();
        Thread caller = Thread.currentThread();
        try (CpuBackend shared = new CpuBackend(threads);
                LoadedCircuit inner = SampleProofs.load(shared, urgent.shape(), urgentParams);
                ParameterFile file = ParameterFile.open(SampleProofs.generate(SMALL.shape(), 1, folder))) {
            Checkpoint interrupting = phase -> {
                assertThat(Thread.currentThread()).isSameAs(caller);
                phases.add(phase);
                urgentSums.add(SampleProofs.prove(inner, urgent.witness(1)));
            };
            try (LoadedCircuit outer = shared.load(SMALL.shape(), file, 0, interrupting)) {
                GroupSums sums =
                        outer.prove(List.of(SMALL.witness(1)), interrupting).getFirst();

                assertThat(new Verifier(file.verifyingKey())
                                .finish(sums, SMALL.witness(1).publicInputs()))
                        .isPresent();
            }
        }
        assertThat(phases).isEqualTo(EnumSet.complementOf(EnumSet.of(Phase.UPLOAD)));
        assertThat(urgentSums)
                .allMatch(sums -> urgentVerifier
                        .finish(sums, urgent.witness(1).publicInputs())
                        .isPresent());
    }

    private void assertProves(Sample sample) {
        Path params = SampleProofs.generate(sample.shape(), 1, folder);
        Verifier verifier = new Verifier(SampleProofs.keyOf(params));
        List<Witness> witnesses = List.of(sample.witness(1), sample.witness(2));
        try (LoadedCircuit circuit = SampleProofs.load(backend, sample.shape(), params)) {
            List<GroupSums> sums = circuit.prove(witnesses, Checkpoint.NONE);

            assertThat(verifier.finish(sums.get(0), witnesses.get(0).publicInputs()))
                    .isPresent();
            assertThat(verifier.finish(sums.get(1), witnesses.get(1).publicInputs()))
                    .isPresent();
            assertThat(verifier.finish(sums.get(1), witnesses.get(0).publicInputs()))
                    .isEmpty();
            assertThat(circuit.hostBytes())
                    .isEqualTo(backend.footprint(sample.shape()).leastHostBytes());
        }
    }
}
