package sluice.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.view.ChainStatus;

class SafeGapTest {
    private static final Duration GAP = Duration.ofMinutes(10);
    private static final List<ChainStatus.Miner> MINERS =
            List.of(new ChainStatus.Miner("f01", "a", "", 1L, true, "", List.of(), ChainReport.Audit.NONE));

    private final StringWriter said = new StringWriter();

    @Test
    void neitherAnUnknownGapNorAShortOneWillDo() throws InterruptedException {
        var looks = List.of(
                        new ChainStatus(0, null, "gone", MINERS),
                        new ChainStatus(0, 599_999L, "soon", MINERS),
                        new ChainStatus(0, 600_000L, "later", MINERS))
                .iterator();
        SafeGap.await(GAP, looks::next, new PrintWriter(said));
        assertThat(said.toString()).isEqualTo("""
                Waiting for 10 safe minutes. Safe to restart: unknown (gone)
                Waiting for 10 safe minutes. Safe to restart: for 9 min (soon)
                Safe to restart: for 10 min (later)
                """);
    }

    @Test
    void withoutAChainItFailsInsteadOfWaitingForEver() {
        assertThatThrownBy(
                        () -> SafeGap.await(GAP, () -> new ChainStatus(0, null, "", List.of()), new PrintWriter(said)))
                .hasMessageContaining("reads the chain");
    }
}
