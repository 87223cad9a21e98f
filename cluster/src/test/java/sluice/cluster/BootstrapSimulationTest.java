package sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BootstrapSimulationTest {
    private static final int SEEDS = Integer.parseInt(System.getenv().getOrDefault("SLUICE_SEEDS", "100"));

    /** Two nodes need each other's promise, so no stall is too long for them. */
    @ParameterizedTest
    @CsvSource({"1, 6000", "2, 6000", "2, 200000", "3, 6000", "3, 20000", "5, 6000"})
    void exactlyOneClusterIsEverFounded(int coordinators, int longestStall) {
        for (int seed = 0; seed < SEEDS; seed++) {
            SimulatedStart start = new SimulatedStart(seed, coordinators, longestStall).run();

            assertThat(start.founded).as("seed %d", seed).isOne();
            assertThat(start.united()).as("seed %d", seed).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void aMajorityOutlivesTheNodeThatItHadChosen(int coordinators) {
        for (int seed = 0; seed < SEEDS; seed++) {
            SimulatedStart start = new SimulatedStart(seed, coordinators, 6_000)
                    .killingTheFirstWinner()
                    .run();

            assertThat(start.nodes).hasSize(coordinators);
            assertThat(start.founded).as("seed %d", seed).isOne();
            assertThat(start.united()).as("seed %d", seed).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void aChosenNodeThatIsTakenForDeadEndsInTheSameCluster(int coordinators) {
        for (int seed = 0; seed < SEEDS; seed++) {
            assertThat(new SimulatedStart(seed, coordinators, 200_000).run().united())
                    .as("seed %d", seed)
                    .isTrue();
        }
    }
}
