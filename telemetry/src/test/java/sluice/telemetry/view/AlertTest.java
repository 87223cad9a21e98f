package sluice.telemetry.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.telemetry.agent.RemoteProbe;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;

/** What a dashboard concludes from reports, and from their absence. */
class AlertTest {
    private static final long GIB = 1L << 30;
    private static final long DAY = 86_400_000;

    private final AtomicLong now = new AtomicLong(DAY);
    private final ClusterModel model = new ClusterModel("gate", List::of, now::get);

    private void report(String name, Host.Life life, long residentBytes, Long certificateExpiry) {
        var memory = new NodeReport.Memory(1, residentBytes, GIB);
        model.accept(
                new NodeReport(
                        name,
                        name,
                        now.get(),
                        life,
                        memory,
                        certificateExpiry,
                        List.of(),
                        List.of(),
                        NodeReport.Parties.of(List.of()),
                        null),
                new RemoteProbe(null, null));
    }

    private List<String> alertsAfter(long millis) {
        now.addAndGet(millis);
        model.sample();
        return Alert.all(model.snapshot()).stream().map(Alert::title).toList();
    }

    @Test
    void aNodeThatStopsInGoodOrderRaisesNoAlarmAndNorDoesItsDevice() {
        report("box", Host.Life.STOPPING, GIB, null);
        now.addAndGet(2_000);
        report("box/gpu0", Host.Life.READY, GIB, null);

        for (int second = 0; second < 70; second++) {
            assertThat(alertsAfter(1_000)).isEmpty();
        }
        assertThat(model.snapshot().nodes()).isEmpty();
    }

    @Test
    void lostNodesAreRememberedWithinBounds() {
        IntStream.range(0, 600).forEach(i -> report("box" + i, Host.Life.READY, GIB, null));

        assertThat(alertsAfter(ClusterModel.SILENCE + 1))
                .hasSize(500)
                .allMatch(title -> title.endsWith("is unreachable"));
        assertThat(alertsAfter(DAY)).isEmpty();
    }

    @Test
    void aPileOfMemoryAndAnOldCertificateAreAlerts() {
        report("hoarder", Host.Life.READY, 668 * GIB, null);
        report("old", Host.Life.READY, GIB, now.get() + 29 * DAY);
        report("sound", Host.Life.READY, 2 * GIB, now.get() + 31 * DAY);

        assertThat(alertsAfter(0))
                .containsExactly(
                        "hoarder holds memory that is not accounted for", "The certificate of old is running out");
    }
}
