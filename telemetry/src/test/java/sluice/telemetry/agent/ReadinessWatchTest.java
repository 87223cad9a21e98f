package sluice.telemetry.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sluice.filecoin.CircuitId;
import sluice.gateway.jobs.Readiness;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.Host;

class ReadinessWatchTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-32g");
    private static final Optional<List<Readiness>> PROVABLE =
            Optional.of(List.of(new Readiness(WINDOW, Optional.empty())));
    private static final Optional<List<Readiness>> NO_PROVER =
            Optional.of(List.of(new Readiness(WINDOW, Optional.of("no prover"))));

    private final ReadinessWatch watch = new ReadinessWatch();

    private GatewayHealth.Circuit at(long seconds, Host.Life life, Optional<List<Readiness>> readiness) {
        return watch.update(readiness, life, 1000 * seconds).getFirst();
    }

    @Test
    void aStartIsExcusedButNeverCalledWell() {
        assertThat(at(0, Host.Life.STARTING, Optional.empty())).matches(one -> one.starting() && !one.canProve());
        assertThat(at(90, Host.Life.STARTING, NO_PROVER)).matches(one -> one.starting() && !one.canProve());
        assertThat(at(95, Host.Life.READY, NO_PROVER).starting()).isTrue();
        assertThat(at(101, Host.Life.READY, NO_PROVER))
                .isEqualTo(new GatewayHealth.Circuit("wpost-32g", false, false, "no prover"));
    }

    @Test
    void aStartThatNeverEndsIsNotExcusedForEver() {
        assertThat(at(0, Host.Life.STARTING, NO_PROVER).starting()).isTrue();
        assertThat(at(301, Host.Life.STARTING, NO_PROVER).starting()).isFalse();
    }

    @Test
    void losingACircuitCountsAtOnceAndSoDoesNotKnowing() {
        assertThat(at(0, Host.Life.READY, PROVABLE).canProve()).isTrue();
        assertThat(at(1, Host.Life.READY, NO_PROVER)).matches(one -> !one.starting() && !one.canProve());
        assertThat(at(2, Host.Life.READY, Optional.empty()))
                .matches(one -> one.circuit().equals("wpost-32g") && !one.starting() && !one.canProve());
    }

    @Test
    void aFolderWithNoParametersIsNotAnEmptyList() {
        at(0, Host.Life.STARTING, Optional.empty());

        assertThat(at(20, Host.Life.READY, Optional.of(List.of())))
                .isEqualTo(new GatewayHealth.Circuit(
                        GatewayHealth.ANY, false, false, "the gateway's folder has no parameters"));
    }
}
