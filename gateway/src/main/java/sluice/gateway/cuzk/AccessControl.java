package sluice.gateway.cuzk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.netty.handler.ipfilter.IpFilterRuleType;
import io.grpc.netty.shaded.io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import sluice.groth16.SluiceException;

/** Turns away callers from other networks and callers without the token, before any of their request is read. */
final class AccessControl implements ServerInterceptor {
    static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private final List<IpSubnetFilterRule> networks;
    private final Optional<byte[]> credentials;

    AccessControl(List<String> allowedNetworks, Optional<String> token) {
        this.networks = allowedNetworks.stream().map(AccessControl::network).toList();
        this.credentials = token.map(secret -> bearer(secret).getBytes(UTF_8));
    }

    /** The value of the authorization header for a token. */
    static String bearer(String token) {
        if (!token.strip().matches("[!-~]+")) {
            throw new SluiceException("the gRPC token must be printable ASCII without spaces, and not empty");
        }
        return "Bearer " + token.strip();
    }

    private static IpSubnetFilterRule network(String text) {
        String[] parts = text.strip().split("/", 2);
        try {
            InetAddress address = InetAddress.ofLiteral(parts[0]);
            int prefix = parts.length == 2 ? Integer.parseInt(parts[1]) : address.getAddress().length * Byte.SIZE;
            return new IpSubnetFilterRule(address, prefix, IpFilterRuleType.ACCEPT);
        } catch (IllegalArgumentException e) {
            throw new SluiceException("'" + text + "' is not a network: write one such as 10.0.0.0/8", e);
        }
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
                && !networks.isEmpty()
                && networks.stream().noneMatch(network -> network.matches(caller))) {
            return Status.PERMISSION_DENIED.withDescription(
                    caller.getAddress().getHostAddress() + " is not in an allowed network");
        }
        boolean health =
                HealthGrpc.SERVICE_NAME.equals(call.getMethodDescriptor().getServiceName());
        if (credentials.isPresent() && !health) {
            String shown = headers.get(AUTHORIZATION);
            if (shown == null || !MessageDigest.isEqual(credentials.get(), shown.getBytes(UTF_8))) {
                return Status.UNAUTHENTICATED.withDescription("the token is missing or wrong");
            }
        }
        return Status.OK;
    }
}
