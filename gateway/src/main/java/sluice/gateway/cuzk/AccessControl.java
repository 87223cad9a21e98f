package sluice.gateway.cuzk;

import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthGrpc;
import java.net.InetSocketAddress;
import sluice.gateway.intake.Access;

/** Turns away callers from other networks and callers without the token, before any of their request is read. */
final class AccessControl implements ServerInterceptor {
    static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private final Access access;

    AccessControl(Access access) {
        this.access = access;
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        Status verdict = judge(call, headers);
        if (verdict.isOk()) {
            return next.startCall(call, headers);
        }
        call.close(verdict, new Metadata());
        return new ServerCall.Listener<>() {};
    }

    private Status judge(ServerCall<?, ?> call, Metadata headers) {
        // A unix socket has no network: the permissions of its file guard it.
        if (call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress caller
                && !access.allowsNetworkOf(caller)) {
            return Status.PERMISSION_DENIED.withDescription(
                    caller.getAddress().getHostAddress() + " is not in an allowed network");
        }
        boolean health =
                HealthGrpc.SERVICE_NAME.equals(call.getMethodDescriptor().getServiceName());
        if (!health && !access.accepts(headers.get(AUTHORIZATION))) {
            return Status.UNAUTHENTICATED.withDescription("the token is missing or wrong");
        }
        return Status.OK;
    }
}
