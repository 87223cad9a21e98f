package sluice.groth16;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @AutoClose
    private final Workers workers = new Workers("test", 4);

    private final AtomicInteger running = new AtomicInteger();

    @Test
    void aSlicedLoopCoversEachIndexOnceAndIsIdleBetweenSlices() {
        AtomicIntegerArray visits = new AtomicIntegerArray(1000);
        AtomicInteger slices = new AtomicInteger();
        Loops loops = workers.sliced(Duration.ZERO, () -> {
            assertThat(running).hasValue(0);
            slices.incrementAndGet();
        });

        loops.forRanges(1000, 7, (from, to) -> {
            running.incrementAndGet();
            IntStream.range((int) from, (int) to).forEach(visits::incrementAndGet);
            running.decrementAndGet();
        });

        assertThat(IntStream.range(0, 1000).map(visits::get)).containsOnly(1);
        assertThat(slices).hasValue(Math.ceilDiv(1000, 7 * 4));
    }

    @Test
    void aFailureIsThrownOnlyOnceTheOtherTasksHaveEnded() {
        assertThatThrownBy(() -> workers.forEach(100, task -> {
                    if (task == 5) {
                        throw new SluiceException("task five");
                    }
                    running.incrementAndGet();
                    LockSupport.parkNanos(task * 2_000_000L);
                    running.decrementAndGet();
                }))
                .isInstanceOf(SluiceException.class)
                .hasMessage("task five");
        assertThat(running).hasValue(0);
    }
}
