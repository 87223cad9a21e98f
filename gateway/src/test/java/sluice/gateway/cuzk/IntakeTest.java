package sluice.gateway.cuzk;

import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.cuzk.Calls.assertRefused;
import static sluice.gateway.cuzk.Calls.prove;

import com.google.common.io.ByteStreams;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import cuzk.v1.AwaitProofResponse.Status;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;

/** Large requests over real gRPC. Their payloads are zeros, so FAILED shows that one arrived whole and was parsed. */
@Timeout(180)
class IntakeTest {
    private static final int MIB = 1 << 20;

    private IdleGateway gateway;
    private GrpcServer server;
    private EngineClient client;

    private void start(Duration receiveTimeout) throws IOException {
        gateway = IdleGateway.open(GatewaySettings.temporary());
        server = GrpcServer.start(
                new ListenerSettings(
                        Calls.ANY_PORT, Optional.empty(), Optional.empty(), List.of(), 3 * MIB, receiveTimeout),
                gateway.service());
        client = EngineClient.plain(server.endpoint());
    }

    @AfterEach
    void stop() {
        client.close();
        server.close();
        gateway.close();
    }

    private static SubmitProofRequest zeros(ProofKind kind, int bytes) {
        ByteString payload = UnsafeByteOperations.unsafeWrap(new byte[bytes]);
        var request = SubmitProofRequest.newBuilder().setProofKind(kind).setRegisteredProof(10);
        return (kind == ProofKind.POREP_SEAL_COMMIT
                        ? request.setVanillaProof(payload)
                        : request.addVanillaProofs(payload))
                .build();
    }

    private static Future<ProveResponse> sendSealing(EngineClient through) {
        return ProvingEngineGrpc.newFutureStub(through.channel())
                .prove(prove(zeros(ProofKind.POREP_SEAL_COMMIT, 2 * MIB)));
    }

    private double sealingLane(String gauge) {
        return gateway.service()
                .metrics()
                .registry()
                .get("sluice.intake." + gauge)
                .tag("lane", "sealing")
                .gauge()
                .value();
    }

    @Test
    void postPassesSealingThatWaitsOnTheSameConnection() throws Exception {
        start(Duration.ofMinutes(5));
        List<Future<ProveResponse>> sealing;
        try (var link = new StallingLink(server.endpoint());
                EngineClient stalled = EngineClient.plain(link.endpoint())) {
            var _ = sendSealing(stalled);
            eventually(() -> sealingLane("bytes") > 0);
            sealing = IntStream.range(0, 20).mapToObj(_ -> sendSealing(client)).toList();
            eventually(() -> sealingLane("waiting") == 20);

            var post = zeros(ProofKind.WINDOW_POST_PARTITION, 2 * MIB);
            assertThat(Calls.engine(client).prove(prove(post)).getResult().getStatus())
                    .isEqualTo(Status.FAILED);
            assertThat(Calls.engine(client).submitProof(post).getJobId()).isNotEmpty();
            assertThat(sealing).noneMatch(Future::isDone);
            assertThat(sealingLane("bytes")).isLessThan(3 * MIB);

            sealing.getFirst().cancel(true);
            eventually(() -> sealingLane("waiting") == 19);
        }
        for (Future<ProveResponse> call : sealing.subList(1, 20)) {
            assertThat(call.get().getResult().getStatus()).isEqualTo(Status.FAILED);
        }
        eventually(() -> sealingLane("bytes") == 0);
    }

    @Test
    void aCallerThatStallsLosesItsTurn() throws Exception {
        start(Duration.ofSeconds(1));
        try (var link = new StallingLink(server.endpoint());
                EngineClient stalled = EngineClient.plain(link.endpoint())) {
            assertThatThrownBy(sendSealing(stalled)::get).hasMessageContaining("took over 1 s to arrive");
            eventually(() -> sealingLane("bytes") == 0);
        }
    }

    @Test
    void aCompressedRequestIsTakenToo() throws IOException {
        start(Duration.ofMinutes(5));

        assertThat(Calls.engine(client)
                        .withCompression("gzip")
                        .submitProof(Calls.fixture("wdpost-1", "wpost-2k"))
                        .getJobId())
                .isNotEmpty();
    }

    @Test
    void theLimitIs256MiB() throws IOException {
        start(Duration.ofMinutes(5));
        var largest = zeros(ProofKind.POREP_SEAL_COMMIT, 256 * MIB - 9);
        assertThat(largest.getSerializedSize()).isEqualTo(256 * MIB);

        assertThat(Calls.engine(client).submitProof(largest).getJobId()).isNotEmpty();
        assertRefused(
                RESOURCE_EXHAUSTED,
                "exceeds maximum size",
                () -> Calls.engine(client).prove(prove(largest)));
    }

    /** A network path to the server that carries one connection's first mebibyte and then no more. */
    private static final class StallingLink implements AutoCloseable {
        private final ServerSocket near = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        private final Socket far;

        StallingLink(Endpoint server) throws IOException {
            far = new Socket(near.getInetAddress(), ((Endpoint.Tcp) server).port());
            Thread.startVirtualThread(() -> {
                try (Socket caller = near.accept()) {
                    InputStream request = ByteStreams.limit(caller.getInputStream(), MIB);
                    Thread.startVirtualThread(() -> forward(request));
                    far.getInputStream().transferTo(caller.getOutputStream());
                } catch (IOException closed) {
                    // The test is over.
                }
            });
        }

        private void forward(InputStream request) {
            try {
                request.transferTo(far.getOutputStream());
            } catch (IOException closed) {
                // The test is over.
            }
        }

        Endpoint endpoint() {
            return new Endpoint.Tcp(near.getInetAddress().getHostAddress(), near.getLocalPort());
        }

        @Override
        public void close() throws IOException {
            near.close();
            far.close();
        }
    }
}
