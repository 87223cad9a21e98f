package sluice.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;

class NetworkChecksTest {
    @TempDir
    Path folder;

    @BeforeEach
    void makeCertificates() {
        Cli.run("cluster", "init", "--dir", folder, "box1").succeeds();
    }

    @Test
    void aPeerThatIsDownIsOnlyAWarning() throws IOException {
        int closed = closedPort();
        assertThat(doctor("box1.pem", 0, closed).succeeds().out())
                .contains("box1 is valid until", "fix: start that node")
                .containsPattern("WARN +peer 127.0.0.1:" + closed)
                .doesNotContain("devices", "data folder");
    }

    @Test
    void aPeerThatSpeaksNoTlsFails() throws IOException {
        try (var peer = listen()) {
            Thread.ofVirtual().start(() -> {
                try (var caller = peer.accept()) {
                    caller.getOutputStream().write(new byte[64]);
                    caller.getInputStream().readAllBytes();
                } catch (IOException e) {
                    // The doctor has hung up.
                }
            });
            Cli doctor = doctor("box1.pem", 0, peer.getLocalPort());
            assertThat(doctor.exit()).isOne();
            assertThat(doctor.out()).containsPattern("FAIL +peer .* no certificate from this node's authority");
        }
    }

    @Test
    void aPortInUseFails() throws IOException {
        try (var taken = listen()) {
            assertThat(doctor("box1.pem", taken.getLocalPort(), closedPort()).out())
                    .containsPattern("FAIL +cluster port")
                    .contains("choose another cluster.bind");
        }
    }

    @Test
    void aFileThatIsNoNodesCertificateFails() {
        assertThat(doctor("authority.key", 0, 1).out()).containsPattern("FAIL +cluster .*authority's own file");
        assertThat(doctor("box2.pem", 0, 1).out()).containsPattern("FAIL +cluster .*box2.pem does not exist");
    }

    @Test
    void anExpiryWithinThirtyDaysIsAWarning() {
        assertThat(expiringIn(29)).isEqualTo(Finding.Level.WARN);
        assertThat(expiringIn(31)).isEqualTo(Finding.Level.OK);
    }

    private static Finding.Level expiringIn(int days) {
        return Certificates.expiry("", "", Instant.now().plus(Duration.ofDays(days)), "")
                .level();
    }

    private static int closedPort() throws IOException {
        try (var socket = listen()) {
            return socket.getLocalPort();
        }
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
    }

    private Cli doctor(String certificate, int port, int peerPort) {
        return Cli.run(
                "doctor",
                "--roles=synth",
                "--certificate=" + folder.resolve(certificate),
                "--bind=127.0.0.1:" + port,
                "--join=127.0.0.1:" + peerPort);
    }
}
