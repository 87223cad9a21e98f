package sluice.telemetry.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.filecoin.ProofKind;
import sluice.gateway.upstream.Comparison;
import sluice.gateway.upstream.Route;
import sluice.gateway.upstream.Routes;
import sluice.telemetry.Reports;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.GatewayHealth;

/** An alert is critical only where proofs are being lost. */
class UpstreamAlertsTest {
    private static final long NOW = 86_400_000;

    /** Their titles, with a "!" before those that are critical. */
    private static List<String> alerts(String circuit, String routes, String fault, Comparison.Kind... kinds) {
        var gate = Reports.gateway("gate");
        gate.health = new GatewayHealth(
                circuit.isEmpty() ? List.of() : List.of(new GatewayHealth.Circuit(circuit, false, false, "no card")),
                List.of(),
                new Comparison("cuzk:1", fault, 0, Routes.all(Route.MIRROR).with(routes), List.of(kinds), List.of()),
                List.of(),
                null);
        var model = new ClusterModel("gate", List::of, () -> NOW);
        model.accept(gate.at(NOW), null);
        model.sample();
        return Alert.all(model.snapshot()).stream()
                .map(alert -> (alert.critical() ? "!" : "") + alert.title())
                .toList();
    }

    private static Comparison.Kind failedAt(long at, boolean upstream) {
        var failed = new Comparison.Tally(0, 0, 0, 1, 0, 0, new Comparison.Failure(at, "f01000", "no memory"));
        var clean = new Comparison.Tally(1, 1, 0, 0, 0, 0, null);
        return new Comparison.Kind(
                ProofKind.WINDOW_POST, 1, 0, 0, 0, upstream ? clean : failed, upstream ? failed : clean);
    }

    @Test
    void aCircuitThatSluiceCannotProveMattersAsFarAsSluiceIsReliedOn() {
        assertThat(alerts("wpost-32g", "wpost=upstream,local", "")).isEmpty();
        assertThat(alerts(GatewayHealth.ANY, "mirror", "")).isEmpty();
        assertThat(alerts("wpost-32g", "fallback", "")).containsExactly("wpost-32g cannot be proved");
        assertThat(alerts("wpost-32g", "f07:wpost=local", "")).containsExactly("!wpost-32g cannot be proved");
        assertThat(alerts(GatewayHealth.ANY, "snap=local", "")).containsExactly("!Nothing can be proved");
    }

    @Test
    void soDoesAnUpstreamThatIsDown() {
        assertThat(alerts("", "local,snap=mirror", "refused")).containsExactly("!The upstream of gate does not answer");
        assertThat(alerts("", "fallback", "refused")).containsExactly("The upstream of gate does not answer");
        assertThat(alerts("", "local", "refused")).isEmpty();
    }

    @Test
    void theUpstreamsFailedPostIsShownForAnHourAndACopysIsNot() {
        assertThat(alerts("", "mirror", "", failedAt(NOW - 1, true)))
                .containsExactly("!The upstream failed a WindowPoSt for miner f01000");
        assertThat(alerts("", "mirror", "", failedAt(NOW - 3_600_000, true))).isEmpty();
        assertThat(alerts("", "mirror", "", failedAt(NOW - 1, false))).isEmpty();
    }
}
