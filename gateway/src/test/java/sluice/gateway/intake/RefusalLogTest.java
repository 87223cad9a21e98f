package sluice.gateway.intake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RefusalLogTest {
    @Test
    void aFloodCostsAFewLinesAMinuteAndHidesNoOtherKind() {
        var now = new AtomicLong();
        var log = new RefusalLog(now::get);
        try (var written = new Refusals()) {
            for (int i = 0; i < 1000; i++) {
                log.write("flood", "again");
            }
            assertThat(written.lines()).hasSize(RefusalLog.LINES_PER_PERIOD);
            assertThat(written.lines().getLast()).contains("no more of these");

            log.write("other", "a caller's\nERROR " + "x".repeat(10_000));
            assertThat(written.lines().getLast()).startsWith("a caller's?ERROR").hasSizeLessThan(500);

            now.addAndGet(RefusalLog.PERIOD.toNanos());
            log.write("flood", "later");
            assertThat(written.lines().getLast()).isEqualTo("later");
        }
    }
}
