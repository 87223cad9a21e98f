package sluice.telemetry.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.gateway.canary.CanaryStatus;
import sluice.gateway.canary.CanaryStatus.State;
import sluice.gateway.upstream.Comparison;
import sluice.gateway.upstream.Route;
import sluice.gateway.upstream.Routes;
import sluice.telemetry.Reports;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.GatewayHealth;

class CanaryAlertsTest {
    /** Their titles, with a "!" before those that are critical. */
    private static List<String> alerts(State state, Route route) {
        var gate = Reports.gateway("gate");
        gate.health = new GatewayHealth(
                List.of(),
                List.of(),
                new Comparison("cuzk:1", "", 0, Routes.all(route), List.of(), List.of()),
                List.of(new CanaryStatus("wpost-32g", state, "why", null, 0, 0)),
                null);
        var model = new ClusterModel("gate", List::of, () -> 1);
        model.accept(gate.at(1), null);
        model.sample();
        return Alert.all(model.snapshot()).stream()
                .map(alert -> (alert.critical() ? "!" : "") + alert.title())
                .toList();
    }

    @Test
    void aFailureIsCriticalWhereNoUpstreamWouldAnswerAndSilenceIsAWarning() {
        assertThat(alerts(State.WAITING, Route.LOCAL)).isEmpty();
        assertThat(alerts(State.PASSED, Route.LOCAL)).isEmpty();
        assertThat(alerts(State.FAILED, Route.LOCAL)).containsExactly("!The canary of wpost-32g failed");
        assertThat(alerts(State.FAILED, Route.FALLBACK)).containsExactly("The canary of wpost-32g failed");
        assertThat(alerts(State.OVERDUE, Route.LOCAL)).containsExactly("The canary of wpost-32g is overdue");
    }
}
