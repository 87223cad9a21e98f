package sluice.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Residency;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PointSource;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/** The plans for small cards and slow buses. A circuit that is small enough to test here would never be given them. */
class SmallCardTest {
    @TempDir
    Path folder;

    /** The second has more placements than one window holds, and the third more rows than one piece. */
    static Stream<Spec> circuits() {
        return Stream.of(new Spec(64, 30, 2, 0.1, 30, true), new Spec(65, 5, 45, 0.5, 5, false), Spec.filling(9));
    }

    @ParameterizedTest
    @MethodSource("circuits")
    void oneVectorGivesTheCpuProversSums(Spec spec) {
        try (CpuBackend cpu = new CpuBackend();
                CudaBackend cuda = new CudaBackend(Cards.any(), 0, Cards.TINY)) {
            Case sample = Case.of(spec, 1, cpu, folder);
            sample.prepareFromSeed(cpu);
            CircuitPlan plan = plan(sample.shape());
            try (ParameterFile plain = ParameterFile.open(sample.parameters());
                    PreparedFile prepared = PreparedFile.open(plain, sample.shape())) {
                check(cuda, sample, plan.inOneVector(), plain);
                check(cuda, sample.partial(), plan(sample.partial().shape()).inOneVector(), plain);
                check(
                        cuda,
                        sample,
                        plan.asPrepared(prepared.shifts(), prepared.elimination())
                                .inOneVector(),
                        prepared);
            }
        }
    }

    /** The bases of bits then cross during the transforms of every witness, and after a batch that is cut short. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aBatchGivesTheSameSumsWithEveryBaseStreamed(int wanted) {
        try (CpuBackend cpu = new CpuBackend();
                OnCard card = OnCard.open(Cards.any())) {
            Case sample = Case.of(new Spec(3, 100, 3, 0.05, 9, true), 3, cpu, folder);
            MemoryPlan plan = MemoryPlan.of(card.gpu(), plan(sample.shape()));
            var some = new Checkpoint() {
                private int started = 1;

                @Override
                public void before(Phase phase) {}

                @Override
                public boolean wantsMore() {
                    return started++ < wanted;
                }
            };
            try (ParameterFile file = ParameterFile.open(sample.parameters())) {
                var circuit = new CudaCircuit(
                        card.gpu(), card.heap(), card.owner(), plan, plan.residency(0, false), file, some);
                long before = CudaBackend.busBytes();
                assertThat(Case.hex(circuit.prove(sample.witnesses(), some)))
                        .isEqualTo(sample.expected().subList(0, 3 * wanted));
                assertThat(CudaBackend.busBytes() - before).isGreaterThan(circuit.hostBytes());
            }
        }
    }

    @Test
    void aSlowBusKeepsTheBasesOfHOnTheCardAndAFastOneThoseOfBits() {
        CircuitPlan plan =
                plan(SampleCircuits.generate(new Spec(2, 500, 3, 0, 9, true), 1).shape());
        BaseSet h = plan.h().scalars();
        long room = h.bytes(h.variables().members()) + 3 * Cards.TINY.chunkBytes();
        Residency slow = Residency.within(plan.byClaimToResidency(true), room);
        Residency fast = Residency.within(plan.byClaimToResidency(false), room);
        assertThat(slow.homes()).filteredOn(home -> home.set().equals(h)).allMatch(Residency.Home::resident);
        assertThat(fast.homes())
                .filteredOn(home -> home.set().equals(plan.l().bits()))
                .allMatch(Residency.Home::resident);
    }

    private static CircuitPlan plan(Shape shape) {
        return CircuitPlan.of(shape, Densities.of(shape), Cards.TINY);
    }

    private static void check(CudaBackend cuda, Case sample, CircuitPlan plan, PointSource points) {
        try (LoadedCircuit circuit = cuda.load(plan, points, Long.MAX_VALUE, Checkpoint.NONE)) {
            assertThat(circuit.hostBytes()).isEqualTo(plan.asideBytes());
            sample.checkOn(circuit, Checkpoint.NONE);
        }
    }
}
