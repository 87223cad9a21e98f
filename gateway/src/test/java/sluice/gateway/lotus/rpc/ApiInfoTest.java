package sluice.gateway.lotus.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.groth16.SluiceException;

class ApiInfoTest {
    private static final String TOKEN = "eyJhbGci.eyJBbGxvdyI6.s3cr-t_";

    @Test
    void itIsReadAsLotusPrintsItAndAsPeopleSaveIt() {
        String info = TOKEN + ":/ip4/10.0.0.5/tcp/2345/http";
        for (String text :
                List.of(info, "MINER_API_INFO=" + info + "\n", "\uFEFFexport MINER_API_INFO=\"" + info + "\"\r\n")) {
            ApiInfo api = ApiInfo.parse(text);
            assertThat(api.token()).contains(TOKEN);
            assertThat(api).hasToString("10.0.0.5:2345");
            assertThat(ApiInfo.parse("http://miner:1").withTokenOf(text).token())
                    .contains(TOKEN);
        }
        assertThat(ApiInfo.parse("http://miner:1").withTokenOf(TOKEN + "\n").token())
                .contains(TOKEN);
    }

    @Test
    void everyFormOfAddressIsRead() {
        Map.of(
                        "/ip4/0.0.0.0/tcp/2345/http", "http://127.0.0.1:2345",
                        "/ip6/fd00::5/tcp/2345", "http://[fd00::5]:2345",
                        "/dns4/miner.example.net/tcp/443/wss", "https://miner.example.net:443",
                        "ws://10.0.0.5:2345/rpc/v0", "http://10.0.0.5:2345",
                        "https://miner.example.net", "https://miner.example.net")
                .forEach((text, url) -> {
                    assertThat(ApiInfo.parse(text).address()).hasToString(url);
                    assertThat(ApiInfo.parse(text).hasToken()).isFalse();
                    assertThat(ApiInfo.parse(TOKEN + ":" + text).address()).hasToString(url);
                });
    }

    @Test
    void aRefusalDoesNotRepeatTheToken() {
        for (String text : List.of(
                TOKEN,
                TOKEN + ":/ip4/10.0.0.5/tcp/99999/http",
                TOKEN + " /ip4/10.0.0.5/tcp/1/http",
                TOKEN + ":http://a b:1",
                TOKEN + ":/ip4/10.0.0.5/tcp/1/http\n" + TOKEN)) {
            assertThatThrownBy(() -> ApiInfo.parse(text))
                    .isInstanceOf(SluiceException.class)
                    .hasNoCause()
                    .hasMessageNotContaining("s3cr");
        }
    }
}
