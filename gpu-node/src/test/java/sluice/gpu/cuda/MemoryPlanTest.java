package sluice.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.circuit.ShapeCache;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Residency;
import sluice.groth16.params.Elimination;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.params.Shifts;
import sluice.groth16.prover.Backend.Footprint;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/** The plans of the full-size circuits, each beside WinningPoSt. A plan allocates nothing, so the emulator will do. */
@Tag("slow")
class MemoryPlanTest {
    private static final long GIB = 1L << 30;

    @TempDir
    static Path shapes;

    /** The third column is a card of 12 or 16 GB, with some of it reserved, which holds both vectors. */
    @ParameterizedTest
    @CsvSource({
        "porep-32g, SEALING, 11.6",
        "porep-64g, SEALING, 11.6",
        "snap-32g, SEALING, 11.6",
        "snap-64g, SEALING, 11.6",
        "wpost-32g, WINDOW, 15.5",
        "wpost-64g, WINDOW, 15.5"
    })
    void aCircuitFitsNineGibAndItsEstimateErrsTowardsNeed(String name, WorkClass work, double roomyGib) {
        CircuitId circuit = CircuitId.parse(name);
        try (OnCard card = OnCard.open(Cards.any())) {
            CircuitPlan winning = winningBeside(circuit);
            long kept = MemoryPlan.of(card.gpu(), winning).residentBytes();
            long keptByEstimate =
                    estimate(winning, WorkClass.WINNING).footprint().residentDeviceBytes();
            long unseen = kept - keptByEstimate;

            CircuitPlan plain = plan(circuit);
            FootprintEstimate estimate = estimate(plain, work);
            Footprint estimated = estimate.footprint();
            for (CircuitPlan plan : List.of(plain, prepared(plain))) {
                Footprint real = MemoryPlan.footprint(card.gpu(), plan);
                assertThat(real.leastDeviceBytes()).isBetween(estimated.leastDeviceBytes(), usable(9) - kept);
                assertThat(estimated.residentDeviceBytes()).isGreaterThan(real.residentDeviceBytes() + unseen);
                assertThat(whileStreaming(estimated)).isGreaterThan(whileStreaming(real) + unseen);

                long mostWithOneVector = MemoryPlan.of(card.gpu(), plan).leastBytes() - 1;
                assertThat(estimate.asideBytes(mostWithOneVector + unseen))
                        .isGreaterThanOrEqualTo(plan.inOneVector().asideBytes());
            }
            assertThat(whileStreaming(estimated))
                    .isLessThan(whileStreaming(MemoryPlan.footprint(card.gpu(), plain)) + 2 * GIB);
            assertThat(estimate.asideBytes(usable(roomyGib) - keptByEstimate)).isZero();
        }
    }

    @Test
    void overASlowBusAPreparedPoRepStreamsUnder45GbTo23Gib() {
        CircuitId circuit = CircuitId.parse("porep-32g");
        try (OnCard card = OnCard.open(Cards.any())) {
            Gpu gpu = card.gpu();
            long room = usable(23) - MemoryPlan.of(gpu, winningBeside(circuit)).residentBytes();
            CircuitPlan plan = prepared(plan(circuit));
            List<BaseSet> everyPartitions =
                    plan.sections().stream().map(SectionPlan::scalars).toList();

            long crossing = circuit.partitions() * plan.shape().witnessLayout().bytes();
            for (Residency.Home home :
                    MemoryPlan.of(gpu, plan).residency(room, true).homes()) {
                int times = everyPartitions.contains(home.set()) ? circuit.partitions() : 1;
                crossing += home.resident()
                        ? 0
                        : times * home.set().bytes(home.chunk().bases());
            }
            assertThat(crossing).isLessThan(45_000_000_000L);
        }
    }

    /** On the card and the host together. */
    private static long whileStreaming(Footprint footprint) {
        return footprint.leastDeviceBytes() + footprint.mostHostBytes();
    }

    private static long usable(double gib) {
        return (long) (gib * GIB) - CudaDevice.DRIVER_BYTES;
    }

    private static CircuitPlan winningBeside(CircuitId circuit) {
        return plan(new CircuitId(ProofKind.WINNING_POST, circuit.size()));
    }

    private static CircuitPlan plan(CircuitId circuit) {
        Shape shape = new ShapeCache(shapes).get(circuit);
        return CircuitPlan.of(shape, Densities.of(shape), Granularity.STANDARD);
    }

    private static CircuitPlan prepared(CircuitPlan plan) {
        return plan.asPrepared(Shifts.none(plan.shape()), Elimination.of(plan.shape()));
    }

    private static FootprintEstimate estimate(CircuitPlan plan, WorkClass work) {
        return FootprintEstimate.of(section -> count(plan, section), work);
    }

    private static long count(CircuitPlan plan, Section section) {
        return switch (section) {
            case H -> (1L << plan.shape().logDomain()) - 1;
            case L -> plan.shape().aux();
            case A -> plan.densities().countA();
            case B_G1, B_G2 -> plan.densities().countB();
        };
    }
}
