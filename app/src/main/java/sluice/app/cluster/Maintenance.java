package sluice.app.cluster;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.google.common.base.Strings;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import sluice.actors.protocol.ControlResult;
import sluice.app.cli.Version;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.upstream.Routes;
import sluice.groth16.SluiceException;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.admin.Administration.Verb;
import sluice.telemetry.model.UsageQuery;
import sluice.telemetry.model.UsageReport;
import sluice.telemetry.report.ComparisonReport;
import sluice.telemetry.view.ClusterReport;

/** Both ends of {@code sluice.v1.Cluster}, which a gateway serves beside cuzk's service. Its messages are JSON. */
public final class Maintenance {
    static final ObjectMapper JSON = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private static final String SERVICE = "sluice.v1.Cluster";
    private static final int PATIENCE_SECONDS = 30;

    /** A year of usage, by day, for as many miners as are told apart. */
    private static final int MOST_ANSWER_BYTES = 256 << 20;

    record Question() {}

    /** @param name of a worker or a node */
    record Order(String name, Verb action) {}

    /** A gateway's name may be empty, for all. */
    record Rerouting(String gateway, String routes) {}

    record Results(List<ControlResult> workers) {}

    private static final MethodDescriptor<Question, ClusterReport> STATUS =
            method("Status", Question.class, ClusterReport.class);
    private static final MethodDescriptor<Order, Results> CONTROL = method("Control", Order.class, Results.class);
    private static final MethodDescriptor<Question, ComparisonReport> COMPARE =
            method("Compare", Question.class, ComparisonReport.class);
    private static final MethodDescriptor<Rerouting, Results> ROUTE = method("Route", Rerouting.class, Results.class);

    private static final MethodDescriptor<UsageQuery.Words, UsageReport> USAGE =
            method("Usage", UsageQuery.Words.class, UsageReport.class);

    private Maintenance() {}

    /**
     * The gRPC service behind {@code sluice cluster}, {@code route}, {@code compare} and {@code usage}.
     *
     * @param guarded whether every caller has shown a token. If not, only this machine may give orders
     */
    public static ServerServiceDefinition service(Administration administration, boolean guarded) {
        return ServerServiceDefinition.builder(SERVICE)
                .addMethod(
                        STATUS,
                        handler(_ -> administration
                                .status()
                                .thenApply(cluster -> ClusterReport.of(cluster, Version.RELEASE))))
                .addMethod(COMPARE, handler(_ -> administration.status().thenApply(ComparisonReport::of)))
                .addMethod(USAGE, handler(words -> administration.usage(words.read())))
                .addMethod(CONTROL, orders(guarded, (order, caller) -> control(administration, order, caller)))
                .addMethod(ROUTE, orders(guarded, (order, caller) -> route(administration, order, caller)))
                .build();
    }

    static ClusterReport status(EngineClient client) {
        return call(client, STATUS, new Question());
    }

    static List<ControlResult> control(EngineClient client, String name, Verb action) {
        return call(client, CONTROL, new Order(name, action)).workers();
    }

    static ComparisonReport compare(EngineClient client) {
        ComparisonReport report = call(client, COMPARE, new Question());
        if (report.gateways().isEmpty()) {
            throw new SluiceException(Administration.NO_UPSTREAM);
        }
        return report;
    }

    /** The words are read here first, as {@link #route} reads its changes. */
    static UsageReport usage(EngineClient client, UsageQuery.Words words) {
        var _ = words.read();
        return call(client, USAGE, words);
    }

    /** The changes are read here first, so that a mistake in them is told as plainly as any other. */
    static List<ControlResult> route(EngineClient client, String gateway, String changes) {
        Routes.check(changes);
        return call(client, ROUTE, new Rerouting(gateway, changes)).workers();
    }

    private static CompletableFuture<Results> route(Administration administration, Rerouting order, String caller) {
        return administration
                .order(Verb.ROUTE, Strings.nullToEmpty(order.gateway()), Strings.nullToEmpty(order.routes()), caller)
                .thenApply(Results::new);
    }

    /** @param obey is given the order, and its caller's name */
    private static <Q> ServerCallHandler<Q, Results> orders(
            boolean guarded, BiFunction<Q, String, CompletableFuture<Results>> obey) {
        ServerCallHandler<Q, Results> anyones = (call, headers) -> {
            String caller = call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress from
                    ? from.getAddress().getHostAddress()
                    : "a caller on the unix socket";
            return Maintenance.<Q, Results>handler(order -> obey.apply(order, caller))
                    .startCall(call, headers);
        };
        return guarded ? anyones : localOnly(anyones);
    }

    private static CompletableFuture<Results> control(Administration administration, Order order, String caller) {
        if (order.name() == null
                || order.name().isEmpty()
                || !EnumSet.of(Verb.CORDON, Verb.DRAIN, Verb.RESUME).contains(order.action())) {
            throw new SluiceException("name a node, and CORDON, DRAIN or RESUME");
        }
        return administration.order(order.action(), order.name(), "", caller).thenApply(Results::new);
    }

    private static <Q, R> ServerCallHandler<Q, R> localOnly(ServerCallHandler<Q, R> next) {
        return (call, headers) -> {
            if (call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress caller
                    && call.getAttributes().get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR) instanceof InetSocketAddress own
                    && !caller.getAddress().isLoopbackAddress()
                    && !caller.getAddress().equals(own.getAddress())) {
                String reason = "without grpc.token-file, orders are taken only from the gateway's own machine";
                call.close(Status.PERMISSION_DENIED.withDescription(reason), new Metadata());
                return new ServerCall.Listener<>() {};
            }
            return next.startCall(call, headers);
        };
    }

    private static <Q, R> ServerCallHandler<Q, R> handler(Function<Q, CompletableFuture<R>> answer) {
        return ServerCalls.asyncUnaryCall((question, caller) -> {
            CompletableFuture<R> coming;
            try {
                coming = answer.apply(question);
            } catch (SluiceException e) {
                caller.onError(
                        Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asException());
                return;
            }
            var _ = coming.whenComplete((reply, failure) -> {
                if (failure == null) {
                    caller.onNext(reply);
                    caller.onCompleted();
                } else {
                    caller.onError(failure);
                }
            });
        });
    }

    private static <Q, R> R call(EngineClient client, MethodDescriptor<Q, R> method, Q question) {
        CallOptions options = CallOptions.DEFAULT
                .withDeadlineAfter(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .withMaxInboundMessageSize(MOST_ANSWER_BYTES);
        return client.call(_ -> ClientCalls.blockingUnaryCall(client.channel(), method, options, question));
    }

    private static <Q, R> MethodDescriptor<Q, R> method(String name, Class<Q> question, Class<R> reply) {
        return MethodDescriptor.newBuilder(new Json<>(question), new Json<>(reply))
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(MethodDescriptor.generateFullMethodName(SERVICE, name))
                .build();
    }

    private record Json<T>(Class<T> type) implements MethodDescriptor.Marshaller<T> {
        @Override
        public InputStream stream(T value) {
            try {
                return new ByteArrayInputStream(JSON.writeValueAsBytes(value));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public T parse(InputStream bytes) {
            try {
                return JSON.readValue(bytes, type);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
