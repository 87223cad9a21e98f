package sluice.gateway.upstream;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetMetricsResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import sluice.gateway.cuzk.Endpoint;

/** An upstream that answers, or fails to, as a test says. */
final class StandInDaemon implements AutoCloseable {
    static final String ERROR = "CUDA out of memory";

    enum Manner {
        PROVES,
        /** As cuzk does: the call succeeds, and its result says FAILED. */
        FAILS,
        /** With a gRPC status. */
        REFUSES,
        /** It takes the request, and answers only once it is released. */
        HANGS,
        /** It does not even read the request. */
        DEAF,
        /** It gives a well-formed proof of something else. */
        LIES,
        DOWN
    }

    /** Without their vanilla proofs. */
    final List<SubmitProofRequest> taken = new CopyOnWriteArrayList<>();

    final AtomicInteger cancelled = new AtomicInteger();
    final CompletableFuture<Void> released = new CompletableFuture<>();
    private final Function<Boolean, byte[]> proofs;
    private volatile Manner manner = Manner.PROVES;
    private Server server;
    private final int port;

    /** @param proofs gives the true proof, or a false one */
    StandInDaemon(Function<Boolean, byte[]> proofs) throws IOException {
        this.proofs = proofs;
        server = listen(0);
        port = server.getPort();
    }

    Endpoint endpoint() {
        return new Endpoint.Tcp("127.0.0.1", port);
    }

    void behave(Manner next) throws IOException, InterruptedException {
        if (next == Manner.DOWN) {
            server.shutdownNow().awaitTermination();
        } else if (manner == Manner.DOWN) {
            manner = next;
            server = listen(port);
        }
        manner = next;
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private Server listen(int on) throws IOException {
        return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), on))
                .maxInboundMessageSize(Integer.MAX_VALUE)
                .flowControlWindow(512 << 10)
                .addService(ServerServiceDefinition.builder(ProvingEngineGrpc.SERVICE_NAME)
                        .addMethod(ProvingEngineGrpc.getProveMethod(), (call, _) -> prove(call, manner))
                        .addMethod(ProvingEngineGrpc.getGetMetricsMethod(), ServerCalls.asyncUnaryCall((_, to) -> {
                            to.onNext(GetMetricsResponse.getDefaultInstance());
                            to.onCompleted();
                        }))
                        .build())
                .build()
                .start();
    }

    private ServerCall.Listener<ProveRequest> prove(ServerCall<ProveRequest, ProveResponse> call, Manner how) {
        if (how != Manner.DEAF) {
            call.request(2);
        }
        return new ServerCall.Listener<>() {
            private String id = "";

            @Override
            public void onMessage(ProveRequest request) {
                id = request.getSubmit().getRequestId();
                taken.add(request.getSubmit().toBuilder()
                        .clearVanillaProof()
                        .clearVanillaProofs()
                        .build());
            }

            @Override
            public void onHalfClose() {
                var result = AwaitProofResponse.newBuilder().setJobId(id).setTotalMs(77);
                switch (how) {
                    case PROVES, LIES -> answer(call, proved(result, how == Manner.PROVES));
                    case FAILS ->
                        answer(
                                call,
                                result.setStatus(AwaitProofResponse.Status.FAILED)
                                        .setErrorMessage(ERROR));
                    case REFUSES -> call.close(Status.INTERNAL.withDescription(ERROR), new Metadata());
                    default -> {
                        var _ = released.thenRun(() -> answer(call, proved(result, true)));
                    }
                }
            }

            @Override
            public void onCancel() {
                cancelled.incrementAndGet();
            }
        };
    }

    private AwaitProofResponse.Builder proved(AwaitProofResponse.Builder result, boolean honestly) {
        return result.setStatus(AwaitProofResponse.Status.COMPLETED)
                .setProof(ByteString.copyFrom(proofs.apply(honestly)));
    }

    private static void answer(ServerCall<?, ProveResponse> call, AwaitProofResponse.Builder result) {
        call.sendHeaders(new Metadata());
        call.sendMessage(ProveResponse.newBuilder().setResult(result).build());
        call.close(Status.OK, new Metadata());
    }
}
