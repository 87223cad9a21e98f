package sluice.gateway.cuzk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.groth16.SluiceException;

class EndpointTest {
    @ParameterizedTest
    @CsvSource({
        "127.0.0.1:9820, 127.0.0.1:9820",
        "' localhost:9820 ', localhost:9820",
        "http://127.0.0.1:9820/, 127.0.0.1:9820",
        "dns:///prover.example:9820, prover.example:9820",
        "[::1]:9820, [::1]:9820",
        "unix:///run/curio/cuzk.sock, unix:///run/curio/cuzk.sock",
        "unix:/run/curio/cuzk.sock, unix:///run/curio/cuzk.sock",
        "unix://my data/cuzk.sock, unix://my data/cuzk.sock"
    })
    void readsTheFormsThatCurioAndCuzkUse(String typed, String meant) {
        assertThat(Endpoint.parse(typed)).hasToString(meant).isEqualTo(Endpoint.parse(meant));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "9820", ":9820", "localhost", "localhost:70000", "::1:9820", "unix://", "tcp://a:1"})
    void refusesAnythingElseByName(String typed) {
        assertThatThrownBy(() -> Endpoint.parse(typed))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("'" + typed + "' is not an address");
    }
}
