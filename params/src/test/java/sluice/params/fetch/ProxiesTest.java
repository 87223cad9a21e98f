package sluice.params.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the choice is tested here: nothing connects. */
class ProxiesTest {
    @Test
    void eachSchemeHasItsVariableAndCapitalsComeFirst() {
        var both = Map.of(
                "http_proxy", "lower:1", "HTTP_PROXY", "http://upper:2/", "HTTPS_PROXY", "", "https_proxy", "tls");
        assertThat(route(both, "http://a.test")).isEqualTo("upper:2");
        assertThat(route(both, "https://a.test")).isEqualTo("tls:80");
        assertThat(route(Map.of("http_proxy", "p:1", "ALL_PROXY", "p:1"), "https://a.test"))
                .isEqualTo("direct");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | http://a.test.            | p:1
            ''                  | http://localhost:81       | direct
            ''                  | http://127.9.9.9          | direct
            ''                  | http://[::1]              | direct
            *                   | http://a.test             | direct
            *                   | http://192.0.2.1          | direct
            b.test, A.TEST      | http://a.test             | direct
            a.test              | http://x.A.test           | direct
            a.test              | http://xa.test            | p:1
            .a.test             | http://a.test             | p:1
            .a.test             | http://x.a.test           | direct
            *.a.test            | http://a.test             | p:1
            *.a.test            | http://x.a.test           | direct
            a.test:80           | http://a.test             | direct
            a.test:81           | http://a.test             | p:1
            192.0.2.1           | http://192.0.2.1:81       | direct
            192.0.2.1:80        | http://192.0.2.1:81       | p:1
            2.1                 | http://192.0.2.1          | p:1
            192.0.2.0/25        | http://192.0.2.127        | direct
            192.0.2.0/25        | http://192.0.2.128        | p:1
            192.0.2.1/33        | http://192.0.2.1          | p:1
            0.0.0.0/0           | http://a.test             | p:1
            2001:db8::/32       | http://[2001:db8::5]      | direct
            2001:db8::5         | http://[2001:db8:0::5]:81 | direct
            [2001:db8::5]:80    | http://[2001:db8::5]      | direct
            """)
    void noProxyIsReadAsGoReadsIt(String exceptions, String url, String route) {
        assertThat(route(Map.of("http_proxy", "p:1", "no_proxy", exceptions), url))
                .isEqualTo(route);
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://me:secret@p:1080", "https://p", "p:99999", "me:secret%@p", "two words"})
    void aProxyThatCannotBeUsedIsNotPassedBy(String proxy) {
        assertThatThrownBy(() -> route(Map.of("HTTP_PROXY", proxy), "http://a.test"))
                .hasMessageStartingWith("http_proxy must be")
                .hasMessageNotContaining("secret");
    }

    private static String route(Map<String, String> environment, String url) {
        return new Proxies(environment)
                .choose(URI.create(url))
                .map(choice -> choice.address().getHostString() + ":"
                        + choice.address().getPort())
                .orElse("direct");
    }
}
