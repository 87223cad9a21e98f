package sluice.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.filecoin.ProofKind.POREP;
import static sluice.filecoin.ProofKind.WINDOW_POST;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.groth16.SluiceException;

class RoutesTest {
    private static final Routes MIRRORED = Routes.all(Route.MIRROR);

    @Test
    void aKindOutranksAllWhateverTheOrderAndTheSpelling() {
        assertThat(MIRRORED.with(" Window-Post = UPSTREAM , local"))
                .isEqualTo(MIRRORED.with("all=local,wpost=upstream"))
                .hasToString("porep=local,snap=local,wpost=upstream,winning=local");
    }

    @Test
    void aMinersRulesStandUntilTheyAreNamed() {
        Routes routes = MIRRORED.with("t01000:wpost=local,2000:fallback").with("upstream");
        assertThat(routes.of(WINDOW_POST, 1000)).isEqualTo(Route.LOCAL);
        assertThat(routes.of(POREP, 1000)).isEqualTo(Route.UPSTREAM);
        assertThat(routes.of(POREP, 2000)).isEqualTo(Route.FALLBACK);
        assertThat(routes.of(WINDOW_POST, 3000)).isEqualTo(Route.UPSTREAM);
        assertThat(routes.boldest(WINDOW_POST)).isEqualTo(Route.LOCAL);
        assertThat(MIRRORED.with(routes.toString())).isEqualTo(routes);
        assertThat(routes.with("f01000:default,f02000:default")).isEqualTo(Routes.all(Route.UPSTREAM));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``              | '' is not a route
            mirrror         | 'mirrror' is not a route
            default         | 'default' is not a route
            wpost           | 'wpost' is not a route
            wpost=local,    | '' is not a route
            post=local      | unknown proof type 'post'
            bob:local       | 'bob' is not a miner id
            """)
    void aMistakeIsNamed(String text, String error) {
        assertThatThrownBy(() -> MIRRORED.with(text))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(error);
    }

    @Test
    void theTableIsBounded() {
        String many = IntStream.range(0, 100).mapToObj(id -> id + ":local").collect(Collectors.joining(","));
        assertThatThrownBy(() -> MIRRORED.with(many)).hasMessageContaining("at most 400 routes");
    }
}
