package sluice.gateway.cuzk;

import cuzk.v1.ProvingEngineGrpc;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Bounds the memory that requests take while they arrive.
 *
 * <p>Until a call asks for its message, HTTP/2 flow control lets the caller send one window and no more. So a large
 * request waits here, at the cost of that window, until its lane has room for all of it, and it leaves the lane once
 * the handler has spooled it. PoSt has a lane of its own. A request that fits in a window, as a WinningPoSt does, has
 * arrived already and never waits.
 */
final class IntakeGate implements ServerInterceptor {
    static final int WINDOW_BYTES = 256 << 10;

    /** Keeps the windows of one lane's waiting calls within 1 GiB. */
    static final int MAX_WAITING = 4096;

    private final Lane sealing;
    private final Lane post;
    private final Duration receiveTimeout;

    IntakeGate(long laneBytes, Duration receiveTimeout, MeterRegistry meters) {
        this.sealing = lane("sealing", laneBytes, meters);
        this.post = lane("post", laneBytes, meters);
        this.receiveTimeout = receiveTimeout;
    }

    private static Lane lane(String name, long bytes, MeterRegistry meters) {
        var lane = new Lane(bytes, MAX_WAITING);
        Gauge.builder("sluice.intake.bytes", lane, Lane::usedBytes)
                .description("Bytes of large requests being received or spooled")
                .tag("lane", name)
                .register(meters);
        Gauge.builder("sluice.intake.waiting", lane, Lane::waiting)
                .description("Large requests held back by flow control")
                .tag("lane", name)
                .register(meters);
        return lane;
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        var gated = new GatedCall<>(call);
        ServerCall.Listener<Q> handler = next.startCall(gated, headers);
        var _ = Previews.ofCurrentCall().thenAccept(gated::queue);
        return new SimpleForwardingServerCallListener<>(handler) {
            @Override
            public void onHalfClose() {
                gated.arrived.complete(true);
                try {
                    super.onHalfClose();
                } finally {
                    gated.leave();
                }
            }

            @Override
            public void onCancel() {
                gated.leave();
                super.onCancel();
            }

            @Override
            public void onComplete() {
                gated.leave();
                super.onComplete();
            }
        };
    }

    /** A call whose requests for messages take effect only once it has its turn. */
    private final class GatedCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
        final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
        private final CompletableFuture<Boolean> turn = new CompletableFuture<>();
        private final CompletableFuture<Boolean> left = new CompletableFuture<>();
        private final AtomicBoolean closed = new AtomicBoolean();

        GatedCall(ServerCall<Q, R> call) {
            super(call);
        }

        @Override
        public void request(int messages) {
            var _ = turn.thenRun(() -> super.request(messages));
        }

        @Override
        public void close(Status status, Metadata trailers) {
            if (closed.compareAndSet(false, true)) {
                super.close(status, trailers);
            }
        }

        void queue(Preview preview) {
            // gRPC refuses a message over the limit as soon as it reads its length.
            if (preview.bytes() <= WINDOW_BYTES || preview.bytes() > GrpcServer.MAX_MESSAGE_BYTES) {
                turn.complete(true);
                return;
            }
            boolean wrapped = getMethodDescriptor()
                    .getFullMethodName()
                    .equals(ProvingEngineGrpc.getProveMethod().getFullMethodName());
            Lane lane = preview.isPost(wrapped) ? post : sealing;
            Runnable onTurn = () -> receive(preview);
            if (lane.enter(onTurn, preview.bytes())) {
                var _ = left.thenRun(() -> lane.leave(onTurn));
            } else {
                refuse(Status.RESOURCE_EXHAUSTED, MAX_WAITING + " large requests are already waiting to be received");
            }
        }

        /** A caller that stalls would hold its part of the lane for ever, so its time is limited. */
        private void receive(Preview preview) {
            preview.widenWindow().run();
            turn.complete(true);
            var _ = arrived.completeOnTimeout(false, receiveTimeout.toMillis(), TimeUnit.MILLISECONDS)
                    .thenAccept(inTime -> {
                        if (!inTime) {
                            refuse(
                                    Status.DEADLINE_EXCEEDED,
                                    "the request took over " + receiveTimeout.toSeconds() + " s to arrive");
                        }
                    });
        }

        private void refuse(Status status, String reason) {
            close(status.withDescription(reason), new Metadata());
            leave();
        }

        void leave() {
            arrived.complete(true);
            left.complete(true);
        }
    }
}
