package sluice.cluster.child;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SupervisorTest {
    @Test
    void restartsBackOffUntilOneLasts() {
        Duration brief = Duration.ofSeconds(3);

        assertThat(Stream.iterate(Duration.ZERO, delay -> Supervisor.nextDelay(delay, brief))
                        .limit(11)
                        .map(Duration::toMillis))
                .containsExactly(0L, 250L, 500L, 1_000L, 2_000L, 4_000L, 8_000L, 16_000L, 32_000L, 60_000L, 60_000L);
        assertThat(Supervisor.nextDelay(Duration.ofMinutes(1), Duration.ofHours(1)))
                .hasMillis(250);
    }
}
