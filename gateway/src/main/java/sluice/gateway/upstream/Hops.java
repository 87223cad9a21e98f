package sluice.gateway.upstream;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.Objects;
import java.util.UUID;

/**
 * Keeps a call from going round in circles. Each gateway that forwards it adds its name to a header, and refuses a call
 * that already has it. No address could tell that: a socket from systemd, a proxy or a second gateway may close the circle.
 */
final class Hops implements ServerInterceptor {
    private static final Metadata.Key<String> HEADER = Metadata.Key.of("sluice-via", Metadata.ASCII_STRING_MARSHALLER);
    private static final Context.Key<String> EARLIER = Context.keyWithDefault("sluice-via", "");

    private final String name = UUID.randomUUID().toString();

    /** For a call to the upstream, on behalf of the call that has this context. */
    Metadata headers(Context context) {
        var headers = new Metadata();
        headers.put(HEADER, (EARLIER.get(context) + " " + name).strip());
        return headers;
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        String earlier = Objects.requireNonNullElse(headers.get(HEADER), "");
        if (earlier.contains(name)) {
            String reason = "this gateway is its own upstream: upstream.address leads back to it";
            call.close(Status.FAILED_PRECONDITION.withDescription(reason), new Metadata());
            return new ServerCall.Listener<>() {};
        }
        return Contexts.interceptCall(Context.current().withValue(EARLIER, earlier), call, headers, next);
    }
}
