package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.app.Cli;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.cuzk.EngineClient;

/** What a batch of fixtures sends, to a server that only listens. {@link ServiceTest} has one proved. */
class BatchCommandTest {
    private final List<SubmitProofRequest> received = new CopyOnWriteArrayList<>();
    private Server server;

    @BeforeEach
    void listen() throws IOException {
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new Listener())
                .build()
                .start();
    }

    @AfterEach
    void stop() {
        server.shutdownNow();
    }

    @Test
    void tenDifferentFixturesAreSentInTurn() {
        batch("--circuit=winning-2k", "--count=12").succeeds();

        assertThat(received).hasSize(12);
        assertThat(received.subList(0, 10)).doesNotHaveDuplicates();
        assertThat(received.subList(10, 12)).isEqualTo(received.subList(0, 2));
    }

    @Test
    void anEmptySectorIsSentWhenAskedFor() {
        batch("--circuit=porep-2k", "--empty", "--count=1").succeeds();

        RegisteredProof proof = RegisteredProof.usual(CircuitId.parse("porep-2k"));
        assertThat(received).containsExactly(EngineClient.message(Fixtures.createEmpty(proof, 1)));
    }

    @Test
    void flagsThatContradictAreRefusedBeforeAnyCall() {
        batch("--circuit=porep-2k", "--c1=c1.json").fails("--circuit", "--c1");
        batch("--circuit=snap-2k", "--empty").fails("--empty goes only with a PoRep circuit");
        batch("--c1=c1.json", "--empty").fails("--empty goes only with a PoRep circuit");

        assertThat(received).isEmpty();
    }

    private Cli batch(String... flags) {
        return Cli.run("bench", "batch", "--addr=127.0.0.1:" + server.getPort(), List.of(flags));
    }

    private final class Listener extends ProvingEngineGrpc.ProvingEngineImplBase {
        @Override
        public void getStatus(GetStatusRequest request, StreamObserver<GetStatusResponse> answer) {
            answer.onNext(GetStatusResponse.getDefaultInstance());
            answer.onCompleted();
        }

        @Override
        public void prove(ProveRequest request, StreamObserver<ProveResponse> answer) {
            received.add(request.getSubmit().toBuilder().clearRequestId().build());
            var done = AwaitProofResponse.newBuilder().setStatus(AwaitProofResponse.Status.COMPLETED);
            answer.onNext(ProveResponse.newBuilder().setResult(done).build());
            answer.onCompleted();
        }
    }
}
