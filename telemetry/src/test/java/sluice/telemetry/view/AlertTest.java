package sluice.telemetry.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static sluice.telemetry.Reports.GIB;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Credits;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.wire.ProtocolRange;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;
import sluice.cluster.Release;
import sluice.cluster.child.ChildStatus;
import sluice.gateway.jobs.Trouble;
import sluice.telemetry.Reports;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeState;

/** What the model concludes from reports, and from their absence. */
class AlertTest {
    private static final long DAY = 86_400_000;

    private final AtomicLong now = new AtomicLong(DAY);
    private final List<NodeInfo> members = new ArrayList<>();
    private final ClusterModel model = new ClusterModel("gate", () -> members, now::get);

    private void report(String name, Consumer<Reports> setUp) {
        var node = new Reports(name);
        setUp.accept(node);
        report(node);
    }

    private void report(Reports node) {
        model.accept(node.at(now.get()), null);
    }

    private List<Alert> alerts() {
        model.sample();
        return Alert.all(model.snapshot());
    }

    private List<String> alertsAfter(long millis) {
        now.addAndGet(millis);
        return alerts().stream().map(Alert::title).toList();
    }

    private static GatewayHealth.Circuit lacking(String circuit, String reason) {
        return new GatewayHealth.Circuit(circuit, false, false, reason);
    }

    @Test
    void aNodeThatStopsInGoodOrderRaisesNoAlarmAndNorDoesItsDevice() {
        var box = Reports.gateway("box", lacking("wpost-32g", "every prover is drained"));
        box.life = Host.Life.STOPPING;
        report(box);
        now.addAndGet(2_000);
        report(new Reports("box/gpu0"));

        for (int second = 0; second < 70; second++) {
            assertThat(alertsAfter(1_000)).isEmpty();
        }
        assertThat(model.snapshot().nodes()).isEmpty();
    }

    @Test
    void lostNodesAreRememberedWithinBounds() {
        IntStream.range(0, 600).forEach(i -> report(new Reports("box" + i)));

        assertThat(alertsAfter(ClusterModel.SILENCE + 1))
                .hasSize(500)
                .allMatch(title -> title.endsWith("is unreachable"));
        assertThat(alertsAfter(DAY)).isEmpty();
    }

    @Test
    void aPileOfMemoryAndAnOldCertificateAreAlerts() {
        report("hoarder", node -> node.residentBytes = 668 * GIB);
        report("old", node -> node.certificateExpiry = now.get() + 29 * DAY);
        report("sound", node -> {
            node.residentBytes = 2 * GIB;
            node.certificateExpiry = now.get() + 31 * DAY;
        });

        assertThat(alertsAfter(0))
                .containsExactly(
                        "hoarder holds memory that is not accounted for", "The certificate of old is running out");
    }

    @Test
    void aCircuitThatCannotBeProvedIsCriticalForPostAndNamesTheGatewaysThatCannot() {
        var starting = new GatewayHealth.Circuit("porep-32g", false, true, "no prover is up");
        report(Reports.gateway(
                "a", lacking("wpost-32g", "its key is missing"), lacking("snap-32g", "too large"), starting));
        report(Reports.gateway(
                "b", new GatewayHealth.Circuit("wpost-32g", true, false, ""), lacking("snap-32g", "no key")));
        report(Reports.gateway("c", lacking(GatewayHealth.ANY, "no parameters")));

        assertThat(alerts())
                .extracting(Alert::critical, Alert::title, Alert::detail)
                .containsExactly(
                        tuple(true, "wpost-32g cannot be proved at a", "Reason: its key is missing."),
                        tuple(true, "Nothing can be proved at c", "Reason: no parameters."),
                        tuple(false, "snap-32g cannot be proved at a, b", "Reason: a: too large; b: no key."));
    }

    @Test
    void aSilentGatewayIsNotListedAsAbleToProve() {
        report(Reports.gateway("a", new GatewayHealth.Circuit("wpost-32g", true, false, "")));

        assertThat(alertsAfter(ClusterModel.SILENCE + 1)).containsExactly("a is unreachable");
        assertThat(ClusterReport.Circuit.all(model.snapshot())).singleElement().matches(circuit -> !circuit.canProve());
    }

    @Test
    void aFullDiskDamageAndIllHealthAreAlerts() {
        var gate = Reports.gateway("gate");
        gate.health = new GatewayHealth(
                List.of(),
                List.of(
                        new Trouble(Trouble.Kind.SET_ASIDE, "jobs.db"),
                        new Trouble(Trouble.Kind.DISK_FULL, "0 B free")));
        gate.faults = List.of("an actor keeps failing");
        report(gate);

        assertThat(alertsAfter(0))
                .containsExactly("The disk of gate is full", "gate is unhealthy", "gate has set damaged state aside");
    }

    @Test
    void aFallBackToTheCpuIsAnAlertOnlyWithFullSizeCircuits() {
        report(
                "full",
                node -> node.statuses.add(
                        Reports.device("full/cpu", "no driver", Reports.offer(Mode.SERVING, "wpost-32g"))));
        report(
                "toy",
                node -> node.statuses.add(
                        Reports.device("toy/cpu", "no driver", Reports.offer(Mode.SERVING, "wpost-2k"))));
        report(
                "asked",
                node -> node.statuses.add(Reports.device("asked/cpu", "", Reports.offer(Mode.SERVING, "wpost-32g"))));

        var refusing = new Offer(
                Mode.SERVING,
                "",
                false,
                Credits.NONE,
                Map.of(),
                Map.of(),
                Set.of(),
                Set.of(),
                Map.of("snap-32g", "too large"));
        report("small", node -> node.statuses.add(Reports.device("small/cpu", "no driver", refusing)));
        assertThat(alertsAfter(0)).containsExactly("full/cpu has fallen back to the CPU");

        report(Reports.gateway("gate", new GatewayHealth.Circuit("snap-32g", true, false, "")));
        assertThat(alertsAfter(0)).hasSize(2).contains("small/cpu has fallen back to the CPU");
    }

    @Test
    void aSynthesisWorkerThatIsSetAsideAlertsAsADeviceDoes() {
        Offer aside = Reports.offer(Mode.SET_ASIDE, "wpost-2k");
        report(
                "box",
                node -> node.statuses.addAll(List.of(
                        Reports.device("box/gpu", "", aside),
                        new SynthStatus("box/synth", aside, 1, Credits.NONE, 0, List.of(), 0, 0))));

        assertThat(alerts())
                .extracting(Alert::critical, Alert::title)
                .containsExactly(tuple(true, "box/gpu is set aside"), tuple(true, "box/synth is set aside"));
    }

    @Test
    void aDeviceThatWasToldToRestartIsNeitherUpNorAnAlarmUnlessItStaysAway() {
        var box = new Reports("box");
        box.children = List.of(new ChildStatus("box/gpu0", 0, true, null));
        report(new Reports("box/gpu0"));

        for (int second = 1; second < 120; second++) {
            report(box);
            assertThat(alertsAfter(1_000)).isEmpty();
            assertThat(model.snapshot().node("box/gpu0").orElseThrow().state()).isEqualTo(NodeState.State.RESTARTING);
        }
        assertThat(alertsAfter(1_000)).containsExactly("box/gpu0 is unreachable");
    }

    @Test
    void aMemberThatWasLostBeforeThisNodeStartedIsStillAnAlert() {
        var release = new Release("1", ProtocolRange.CURRENT, 1);
        members.add(new NodeInfo(
                "box", new NodeAddress("box", 1), List.of(NodeRole.GPU), NodeInfo.State.UNREACHABLE, release));

        assertThat(alertsAfter(0)).containsExactly("box is unreachable");
        assertThat(ClusterReport.of(model.snapshot(), release).warnings())
                .anyMatch(text -> text.startsWith("box has sent no report"));
    }
}
