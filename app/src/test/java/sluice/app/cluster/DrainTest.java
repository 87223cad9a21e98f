package sluice.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.telemetry.view.ClusterReport.Worker;

/** When {@code sluice cluster drain} says that it is safe to stop a node. */
class DrainTest {
    private static final List<String> ORDERED = List.of("box/gpu0", "box/gpu1");
    private static final Worker FIRST = new Worker("box/gpu0", "gpu", "drained", "", 0, 0, 0, List.of(), false);

    private static boolean drainedWithSecond(String mode, int held, boolean stale) {
        var second = new Worker("box/gpu1", "gpu", mode, "", held, held, 0, List.of(), stale);
        return OrderCommand.Drain.drained(List.of(FIRST, second), ORDERED);
    }

    @ParameterizedTest
    @CsvSource({
        "drained, 0, false, true",
        "set-aside, 0, false, true",
        "draining, 1, false, false",
        "starting, 0, false, false",
        "serving, 0, true, false",
        "drained, 0, true, false"
    })
    void everyWorkerMustHaveSaidSoSinceTheOrder(String mode, int held, boolean stale, boolean drained) {
        assertThat(drainedWithSecond(mode, held, stale)).isEqualTo(drained);
    }

    @Test
    void aWorkerThatServesAgainOrIsGoneIsAnError() {
        assertThatThrownBy(() -> drainedWithSecond("serving", 0, false)).hasMessageContaining("box/gpu1 was resumed");
        assertThatThrownBy(() -> OrderCommand.Drain.drained(List.of(FIRST), ORDERED))
                .hasMessageContaining("box/gpu1 stopped answering");
    }
}
