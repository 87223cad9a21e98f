package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.simulator.world.Rehearsal;

/** Callers that stop half way, on the test's own port. */
@Timeout(120)
class HttpLimitsTest {
    private final List<Socket> sockets = new ArrayList<>();
    private SimulatedCluster cluster;

    @BeforeEach
    void start() throws IOException {
        cluster = new SimulatedCluster(new Rehearsal.Shape(1, 1, 1, 1_000, 100, 700, 10));
    }

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        cluster.close();
    }

    private Socket send(String text) throws IOException {
        var socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(1024);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), cluster.address().getPort()));
        socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    /** It reads no more than the status. */
    private String status(String path) throws IOException {
        byte[] start = send("GET " + path + " HTTP/1.0\r\nHost: localhost\r\n\r\n")
                .getInputStream()
                .readNBytes(12);
        return new String(start, StandardCharsets.US_ASCII).replace("HTTP/1.1 ", "");
    }

    @Test
    void halfSentRequestsAreClosedAndHoldUpNoProbe() throws IOException {
        String order = "POST /api/controls/drain HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                + SimulatedCluster.TOKEN + "\r\nContent-Length: 99\r\n\r\n{";
        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            for (String half : List.of(
                    "", "GET /met", "GET /metrics HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n", order)) {
                stalled.add(send(half));
            }
        }

        assertThat(List.of(status("/healthz"), status("/metrics"))).containsOnly("200");
        for (Socket socket : stalled) {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void callersThatDoNotReadAreBoundedAndThenCutOff() throws IOException {
        cluster.gatewayMetrics = "#".repeat(8 << 20) + "\n";
        for (int i = 0; i < HttpLimits.Lane.METRICS.width; i++) {
            assertThat(status("/metrics")).isEqualTo("200");
        }

        assertThat(List.of(status("/metrics"), status("/healthz"), status("/api/summary")))
                .containsExactly("503", "200", "200");
        eventually(() -> assertThat(status("/metrics")).isEqualTo("200"));
    }
}
