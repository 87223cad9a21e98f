package sluice.gateway.cuzk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LaneTest {
    private static final long BUDGET = 100;

    private final List<Integer> admitted = new ArrayList<>();

    private record Request(int number, long bytes, IntConsumer onTurn) implements Runnable {
        @Override
        public void run() {
            onTurn.accept(number);
        }
    }

    @Property(seed = "1", tries = 200)
    void admitsInOrderWithinTheBudgetAndEndsEmpty(@ForAll long seed) {
        var random = new Random(seed);
        var lane = new Lane(BUDGET, 1000);
        admitted.clear();
        List<Request> present = new ArrayList<>();

        for (int step = 0; step < 60 || !present.isEmpty(); step++) {
            if (step < 60 && (present.isEmpty() || random.nextInt(3) > 0)) {
                present.add(new Request(step, 1 + random.nextInt(130), admitted::add));
                lane.enter(present.getLast(), present.getLast().bytes());
            } else {
                Request leaving = present.remove(random.nextInt(present.size()));
                lane.leave(leaving);
                lane.leave(leaving);
            }
            List<Request> inside = present.stream()
                    .filter(request -> admitted.contains(request.number()))
                    .toList();
            assertThat(lane.usedBytes())
                    .isEqualTo(inside.stream().mapToLong(Request::bytes).sum());
            assertThat(lane.usedBytes() <= BUDGET || inside.size() == 1).isTrue();
            assertThat(inside.isEmpty()).isEqualTo(present.isEmpty());
        }
        assertThat(admitted).isSorted();
    }

    @Test
    void onlySoManyMayWait() {
        var lane = new Lane(BUDGET, 1);

        assertThat(lane.enter(new Request(0, BUDGET, admitted::add), BUDGET)).isTrue();
        assertThat(lane.enter(new Request(1, 1, admitted::add), 1)).isTrue();
        assertThat(lane.enter(new Request(2, 1, admitted::add), 1)).isFalse();
    }
}
