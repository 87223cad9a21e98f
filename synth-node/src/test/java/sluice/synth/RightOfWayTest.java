package sluice.synth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.actors.model.WorkClass;

@Timeout(30)
class RightOfWayTest {
    private final RightOfWay way = new RightOfWay();

    @Test
    void sealingWaitsForPostAndPostDoesNotWaitForSealing() {
        way.enter(WorkClass.SEALING);
        way.enter(WorkClass.WINDOW);
        way.checkpoint(WorkClass.WINDOW, () -> false);
        var asked = new AtomicInteger();

        way.checkpoint(WorkClass.SEALING, () -> {
            if (asked.incrementAndGet() == 3) {
                way.leave(WorkClass.WINDOW);
            }
            return false;
        });

        assertThat(asked).hasValue(3);
    }

    @Test
    void waitingWorkCanBeCancelled() {
        way.enter(WorkClass.WINNING);
        var asked = new AtomicInteger();

        assertThatThrownBy(() -> way.checkpoint(WorkClass.WINDOW, () -> asked.incrementAndGet() > 1))
                .isInstanceOf(CancellationException.class);
    }
}
