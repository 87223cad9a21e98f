package sluice.gateway.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetMetricsRequest;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.ProofKind;
import sluice.gateway.cuzk.CuzkMessages;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.intake.Traffic;

/** The other daemon. Each lane has a connection of its own to it, so that no PoSt queues behind a PoRep's bytes. */
final class Upstream implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Upstream.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    /** The same on the wire as the unary call. Only of a stream does gRPC tell when a message has left the process. */
    private static final MethodDescriptor<ProveRequest, ProveResponse> PROVE =
            ProvingEngineGrpc.getProveMethod().toBuilder()
                    .setType(MethodDescriptor.MethodType.CLIENT_STREAMING)
                    .build();

    private final Endpoint endpoint;
    private final Hops hops;
    private final Timeouts timeouts;
    private final Map<Traffic, EngineClient> clients = new EnumMap<>(Traffic.class);
    private final Map<Traffic, Long> givenUpAt = new ConcurrentHashMap<>();
    private final ScheduledExecutorService prober = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sluice-upstream").factory());
    private volatile Optional<String> fault = Optional.empty();
    private volatile boolean answers;

    Upstream(Endpoint endpoint, Hops hops, Timeouts timeouts) {
        this.endpoint = endpoint;
        this.hops = hops;
        this.timeouts = timeouts;
        for (ProofKind kind : ProofKind.values()) {
            clients.computeIfAbsent(Traffic.of(kind), _ -> EngineClient.plain(endpoint));
        }
        var _ = prober.scheduleWithFixedDelay(
                this::probe, 0, timeouts.betweenProbes().toMillis(), MILLISECONDS);
    }

    /** Why it did not answer when it was last asked, if it did not. */
    Optional<String> fault() {
        return fault;
    }

    /**
     * Asks for a proof. It blocks until the upstream has taken the request or has been given up on, and keeps no
     * reference to it afterwards. The future fails with a {@link StatusRuntimeException} that has no cause.
     *
     * @param context gives the call its deadline, and ends it
     */
    CompletableFuture<AwaitProofResponse> prove(SubmitProofRequest message, ProofKind kind, Context context) {
        EngineClient client = clientFor(kind);
        ClientCall<ProveRequest, ProveResponse> call;
        Context before = context.attach();
        try {
            call = client.channel().newCall(PROVE, CallOptions.DEFAULT.withWaitForReady());
        } finally {
            context.detach(before);
        }
        String sentId = distinctId(message, kind);
        var reply = new Reply(message.getRequestId(), sentId);
        var waited = Stopwatch.createStarted();
        call.start(reply, hops.headers(context));
        call.request(1);
        if (awaitReady(call, reply, kind, waited)) {
            call.sendMessage(ProveRequest.newBuilder()
                    .setSubmit(message.toBuilder().setRequestId(sentId))
                    .build());
            if (awaitReady(call, reply, kind, waited)) {
                call.halfClose();
            }
        }
        return reply.answer;
    }

    @Override
    public void close() {
        prober.shutdownNow();
        clients.values().forEach(EngineClient::close);
    }

    /** Curio gives all partitions of a deadline one id, and cuzk answers all calls of an id with the first proof. */
    private static String distinctId(SubmitProofRequest message, ProofKind kind) {
        if (kind != ProofKind.WINDOW_POST || message.getRequestId().isEmpty()) {
            return message.getRequestId();
        }
        var content = new CRC32C();
        message.getVanillaProofsList()
                .forEach(entry -> entry.asReadOnlyByteBufferList().forEach(content::update));
        String id = message.getRequestId() + "-" + HexFormat.of().toHexDigits((int) content.getValue());
        return ByteString.copyFromUtf8(id).size() > CuzkMessages.MAX_REQUEST_ID_BYTES ? message.getRequestId() : id;
    }

    /** Waits until the call has a connection and nothing left to send. False if it has ended instead. */
    private boolean awaitReady(ClientCall<?, ?> call, Reply reply, ProofKind kind, Stopwatch waited) {
        while (!reply.answer.isDone() && !call.isReady()) {
            Optional<String> known = fault;
            if (waited.elapsed().compareTo(known.isPresent() ? grace(kind) : timeouts.of(kind)) > 0) {
                givenUpAt.put(Traffic.of(kind), System.nanoTime());
                reply.fail(Status.UNAVAILABLE.withDescription("the upstream at " + endpoint
                        + known.map(why -> " does not answer: " + why)
                                .orElse(" did not take the request in "
                                        + waited.elapsed().toSeconds() + " s")));
                call.cancel("it was not taken in time", null);
            } else {
                clientFor(kind).retryNow();
                var _ = Uninterruptibles.tryAcquireUninterruptibly(reply.news, BETWEEN_LOOKS.toMillis(), MILLISECONDS);
            }
        }
        return !reply.answer.isDone();
    }

    /** Large requests come through their lane one by one, so a queue of them must not each have the whole time. */
    private Duration grace(ProofKind kind) {
        Long last = givenUpAt.get(Traffic.of(kind));
        boolean queued = last != null
                && System.nanoTime() - last < timeouts.whileFaulty().toNanos();
        return queued ? BETWEEN_LOOKS : timeouts.whileFaulty();
    }

    private EngineClient clientFor(ProofKind kind) {
        return requireNonNull(clients.get(Traffic.of(kind)));
    }

    /** GetStatus would have cuzk run nvidia-smi each time. */
    private void probe() {
        EngineClient client = clientFor(ProofKind.WINNING_POST);
        try {
            client.retryNow();
            var _ = ProvingEngineGrpc.newBlockingStub(client.channel())
                    .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(hops.headers(Context.ROOT)))
                    .withDeadlineAfter(timeouts.probe().toMillis(), MILLISECONDS)
                    .getMetrics(GetMetricsRequest.getDefaultInstance());
            if (!answers) {
                LOG.info("the upstream at {} answers", endpoint);
            }
            answers = true;
            fault = Optional.empty();
        } catch (StatusRuntimeException e) {
            String reason = e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED
                    ? "it was silent for " + timeouts.probe().toSeconds() + " s"
                    : Outcome.oneLine(String.valueOf(Throwables.getRootCause(e).getMessage()));
            if (fault.isEmpty() && !prober.isShutdown()) {
                LOG.warn("the upstream at {} does not answer: {}", endpoint, reason);
            }
            answers = false;
            fault = Optional.of(reason);
        }
    }

    private static final class Reply extends ClientCall.Listener<ProveResponse> {
        final CompletableFuture<AwaitProofResponse> answer = new CompletableFuture<>();
        final Semaphore news = new Semaphore(0);
        private final String callersId;
        private final String sentId;
        private @Nullable AwaitProofResponse result;

        Reply(String callersId, String sentId) {
            this.callersId = callersId;
            this.sentId = sentId;
        }

        @Override
        public void onReady() {
            news.release();
        }

        @Override
        public void onMessage(ProveResponse message) {
            AwaitProofResponse given = message.getResult();
            result = given.getJobId().equals(sentId)
                    ? given.toBuilder().setJobId(callersId).build()
                    : given;
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            if (status.isOk() && result != null) {
                answer.complete(result);
            } else {
                fail(status.isOk() ? Status.INTERNAL.withDescription("the upstream's answer was empty") : status);
            }
            news.release();
        }

        void fail(Status status) {
            answer.completeExceptionally(status.withCause(null).asRuntimeException());
        }
    }
}
