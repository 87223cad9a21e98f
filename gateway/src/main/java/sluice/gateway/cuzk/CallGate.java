package sluice.gateway.cuzk;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import cuzk.v1.ProvingEngineGrpc;
import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Exception;
import io.grpc.netty.shaded.io.netty.util.AsciiString;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** gRPC's side of an {@link InboundCall}: it parses the call's messages for the handler, or answers with its refusal. */
final class CallGate extends ServerStreamTracer.Factory implements ServerInterceptor {
    static final AsciiString AUTHORIZATION = AsciiString.of("authorization");
    static final AsciiString ENCODING = AsciiString.of("grpc-encoding");

    private static final Context.Key<InboundCall> CURRENT = Context.key("inbound");

    /** Bound while gRPC handles a stream's headers, which is when it makes that stream's tracers. */
    private static final ScopedValue<AtomicReference<InboundCall>> STARTING = ScopedValue.newInstance();

    private final Set<ServerCall<?, ?>> open = ConcurrentHashMap.newKeySet();

    interface Headers {
        void passToGrpc() throws Http2Exception;
    }

    /** Ties {@code call} to the call that gRPC makes of these headers. False if it made none. */
    static boolean starting(InboundCall call, Headers headers) throws Http2Exception {
        var unclaimed = new AtomicReference<>(call);
        return ScopedValue.where(STARTING, unclaimed).call(() -> {
            headers.passToGrpc();
            return unclaimed.get() == null;
        });
    }

    @Override
    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
        InboundCall inbound = STARTING.get().getAndSet(null);
        return new ServerStreamTracer() {
            @Override
            public Context filterContext(Context context) {
                return context.withValue(CURRENT, inbound);
            }
        };
    }

    /** Answers the current call with an error, and logs that. */
    static void refuseCurrent(Status status) {
        CURRENT.get().refuse(status);
    }

    static boolean currentIsCanary() {
        return CURRENT.get().isCanary();
    }

    /** Ends every call that is still open, and says why. Their jobs are not touched. */
    void dismissCallers() {
        Status stopping =
                Status.UNAVAILABLE.withDescription("the gateway is stopping and its drain is over; try again");
        open.forEach(call -> call.close(stopping, new Metadata()));
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        InboundCall inbound = CURRENT.get();
        var guarded = new ClosingOnce<>(call);
        var _ = inbound.refusal().thenAccept(status -> guarded.close(status, new Metadata()));
        if (inbound.refusal().isDone()) {
            return new ServerCall.Listener<>() {};
        }
        open.add(guarded);
        Context.current().addListener(_ -> open.remove(guarded), Runnable::run);
        MethodDescriptor<Q, R> method = call.getMethodDescriptor();
        return new SimpleForwardingServerCallListener<>(next.startCall(guarded, headers)) {
            @Override
            public void onMessage(Q standIn) {
                read(inbound, method).ifPresent(super::onMessage);
            }

            @Override
            public void onHalfClose() {
                try {
                    if (method.getType().clientSendsOneMessage()) {
                        Optional<Q> request = read(inbound, method);
                        if (request.isEmpty()) {
                            return;
                        }
                        super.onMessage(request.get());
                    }
                    super.onHalfClose();
                } finally {
                    inbound.handled();
                }
            }
        };
    }

    /** Empty if the call is over, as it is once a message cannot be parsed. */
    private static <Q> Optional<Q> read(InboundCall inbound, MethodDescriptor<Q, ?> method) {
        try {
            Optional<ByteString> message = inbound.take();
            return message.isEmpty() ? Optional.empty() : Optional.of(parse(method, message.get()));
        } catch (IOException | RuntimeException e) {
            // Protobuf's marshaller calls a message that it cannot parse INTERNAL.
            inbound.refuse(
                    e instanceof StatusRuntimeException refusal && refusal.getCause() == null
                            ? refusal.getStatus()
                            : Status.INVALID_ARGUMENT.withDescription("the message cannot be parsed: "
                                    + Throwables.getRootCause(e).getMessage()));
            return Optional.empty();
        }
    }

    @SuppressWarnings("unchecked") // The method's name decides its request's type.
    private static <Q> Q parse(MethodDescriptor<Q, ?> method, ByteString message) throws IOException {
        if (InboundCall.is(method, ProvingEngineGrpc.getProveMethod())) {
            return (Q) SubmitParser.prove(message);
        } else if (InboundCall.is(method, ProvingEngineGrpc.getSubmitProofMethod())) {
            return (Q) SubmitParser.submit(message);
        }
        Q request = method.parseRequest(message.newInput());
        if (request == null) {
            throw new IOException("it is null");
        }
        return request;
    }

    /** A refusal comes on any thread and at any time, and gRPC's own call allows neither. */
    private static final class ClosingOnce<Q, R> extends SimpleForwardingServerCall<Q, R> {
        private boolean closed;

        ClosingOnce(ServerCall<Q, R> call) {
            super(call);
        }

        @Override
        public synchronized void sendHeaders(Metadata headers) {
            if (!closed) {
                super.sendHeaders(headers);
            }
        }

        @Override
        public synchronized void sendMessage(R message) {
            if (!closed) {
                super.sendMessage(message);
            }
        }

        @Override
        public synchronized void close(Status status, Metadata trailers) {
            if (!closed) {
                closed = true;
                super.close(status, trailers);
            }
        }
    }
}
