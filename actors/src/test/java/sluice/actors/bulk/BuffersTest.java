package sluice.actors.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Credits;
import sluice.actors.model.WorkClass;

class BuffersTest {
    private final Buffers buffers = new Buffers("process");

    private static WorkClass work(String circuit) {
        return Map.of("winning", WorkClass.WINNING, "wpost", WorkClass.WINDOW)
                .getOrDefault(circuit.substring(0, circuit.indexOf('-')), WorkClass.SEALING);
    }

    @Test
    void aSlotReturnsOnlyWhenItsOwnerAndEveryBorrowerAreDone() {
        var freed = new AtomicInteger();
        try (var pool = new SlotPool(
                SlotPlan.of(Map.of("porep-2k", 100L), BuffersTest::work, new Credits(1, 1, 2), 1 << 20), buffers)) {
            Buffer slot = pool.take("porep-2k", freed::incrementAndGet);
            Buffer.Loan loan = buffers.borrow(slot.ref().id());

            slot.retire();
            slot.retire();

            assertThat(loan.recalled()).isTrue();
            assertThat(buffers.borrow(slot.ref().id())).isNull();
            assertThat(pool.inUse()).isEqualTo(new Credits(0, 0, 1));

            loan.close();
            loan.close();

            assertThat(freed).hasValue(1);
            assertThat(pool.inUse()).isEqualTo(Credits.NONE);
            assertThat(buffers.count()).isZero();
        }
    }

    @Test
    void aLargeWitnessGetsItsSlotBeforeSmallOnesGetMore() {
        long mebibyte = 1 << 20;
        var sizes = Map.of("winning-32g", 12 * mebibyte, "wpost-32g", 4096 * mebibyte, "porep-32g", 70 * mebibyte);
        var wanted = new Credits(2, 2, 8);

        assertThat(SlotPlan.of(sizes, BuffersTest::work, wanted, 4400 * mebibyte)
                        .slots())
                .isEqualTo(new Credits(2, 1, 4));
        SlotPlan small = SlotPlan.of(sizes, BuffersTest::work, wanted, 1024 * mebibyte);
        assertThat(small.slots()).isEqualTo(new Credits(2, 0, 8));
        assertThat(small.refusals()).containsOnlyKeys("wpost-32g");
    }

    @Test
    void aPlanKeepsItsBudgetAndServesOrRefusesEachCircuit() {
        var random = new Random(1);
        for (int round = 0; round < 500; round++) {
            Map<String, Long> sizes = new HashMap<>();
            List.of("winning-a", "wpost-a", "wpost-b", "porep-a", "snap-a")
                    .forEach(circuit -> sizes.put(circuit, random.nextLong(1, 1 << 20)));
            long budget = random.nextLong(8 << 20);

            SlotPlan plan = SlotPlan.of(sizes, BuffersTest::work, new Credits(2, 2, 6), budget);

            assertThat(plan.totalBytes()).isLessThanOrEqualTo(budget);
            sizes.forEach((circuit, bytes) -> {
                WorkClass work = work(circuit);
                boolean fits = plan.slots().of(work) > 0 && plan.slotBytes(work) >= bytes;
                assertThat(fits || plan.refusals().containsKey(circuit)).isTrue();
            });
        }
    }
}
