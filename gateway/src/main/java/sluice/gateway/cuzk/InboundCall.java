package sluice.gateway.cuzk;

import static java.util.Objects.requireNonNull;
import static sluice.gateway.cuzk.CuzkMessages.invalid;

import com.google.protobuf.ByteString;
import cuzk.v1.ProvingEngineGrpc;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.ProofKind;
import sluice.gateway.intake.Intake;
import sluice.gateway.intake.Lane;
import sluice.gateway.intake.Traffic;

/**
 * What one caller has sent, from its headers until a handler has dealt with it, and its place in a {@link Lane} meanwhile.
 * The connection's thread receives, and the handler's thread takes the messages.
 */
final class InboundCall {
    /** Reflection is the one stream of messages, and a tool asks it a few questions. */
    static final int MAX_STREAMED_MESSAGES = 100;

    private final Intake intake;
    private final String title;
    private final boolean canary;
    private final CompletableFuture<Status> refusal = new CompletableFuture<>();
    private final Queue<Frame> frames = new ConcurrentLinkedQueue<>();

    private volatile Lane.@Nullable Place place;
    private volatile Traffic traffic = Traffic.CONTROL;
    private volatile Optional<ProofKind> kind = Optional.empty();
    private boolean wrapped;
    private boolean streams;
    private boolean gzip;
    private boolean beingHandled;
    private Frame frame = new Frame();
    private int messages;
    private long roomTaken;

    /** @param title names the method and the caller, for the log */
    InboundCall(Intake intake, String title, boolean canary) {
        this.intake = intake;
        this.title = title;
        this.canary = canary;
    }

    /** Whether it is one of the gateway's {@link OwnCalls}. */
    boolean isCanary() {
        return canary;
    }

    static Traffic traffic(MethodDescriptor<?, ?> method) {
        if (is(method, ProvingEngineGrpc.getProveMethod()) || is(method, ProvingEngineGrpc.getSubmitProofMethod())) {
            return Traffic.UNSORTED;
        }
        return HealthGrpc.SERVICE_NAME.equals(method.getServiceName()) ? Traffic.PUBLIC : Traffic.CONTROL;
    }

    static boolean is(MethodDescriptor<?, ?> method, MethodDescriptor<?, ?> other) {
        return method.getFullMethodName().equals(other.getFullMethodName());
    }

    /** Lets the call in. Until then, and after a refusal, its data is thrown away. */
    void admit(MethodDescriptor<?, ?> method, boolean mayCompress) {
        wrapped = is(method, ProvingEngineGrpc.getProveMethod());
        streams = !method.getType().clientSendsOneMessage();
        gzip = mayCompress;
        enter(traffic(method));
    }

    /** Completes if the call is to be ended with an error. */
    CompletableFuture<Status> refusal() {
        return refusal;
    }

    /** The first refusal stands. */
    void refuse(Status status) {
        if (!refusal.isDone()) {
            String code = status.getCode().name();
            intake.refusals().write(code, "refused " + title + " with " + code + ": " + status.getDescription());
            refusal.complete(status);
            release();
        }
    }

    boolean carriesProof() {
        return traffic.carriesProofs();
    }

    /** Returns how many messages of a stream this completed. A call's only message is ready when it {@link #end}s. */
    int receive(ByteBuf data) {
        int before = messages;
        try {
            if (!refusal.isDone()) {
                place().received(data.readableBytes());
            }
            while (data.isReadable() && !refusal.isDone()) {
                if (messages == (streams ? MAX_STREAMED_MESSAGES : 1)) {
                    throw invalid("this call takes at most " + messages + (streams ? " messages" : " message"));
                }
                if (frame.read(data)) {
                    examineFrame();
                }
            }
        } catch (StatusRuntimeException e) {
            refuse(e.getStatus());
        }
        return streams ? messages - before : 0;
    }

    private void examineFrame() {
        requireSize(frame.length());
        if (frame.compressed() && !gzip) {
            throw invalid("the message is marked as compressed, and grpc-encoding is not gzip");
        }
        if (traffic == Traffic.UNSORTED && frame.hasHead()) {
            kind = announcedKind();
            requireSize(frame.length());
            place().leave();
            enter(kind.map(Traffic::of).orElse(Traffic.SEALING));
        }
        if (frame.isWhole()) {
            messages++;
            frames.add(frame);
            frame = new Frame();
        }
    }

    private Optional<ProofKind> announcedKind() {
        try (InputStream head = frame.open()) {
            return SubmitParser.announcedKind(head, wrapped);
        } catch (IOException notGzip) {
            return Optional.empty();
        }
    }

    private void requireSize(long bytes) {
        kind.ifPresent(known -> SubmitParser.requireSizeOf(known, bytes));
        SubmitParser.requireAtMost(
                carriesProof() ? Intake.MAX_REQUEST_BYTES : Intake.MAX_SMALL_BYTES, bytes, "the message");
    }

    private void enter(Traffic lane) {
        traffic = lane;
        intake.lane(lane)
                .enter(reason -> refuse(Status.DEADLINE_EXCEEDED.withDescription(reason)))
                .ifPresentOrElse(
                        entered -> place = entered,
                        () -> refuse(Status.RESOURCE_EXHAUSTED.withDescription(
                                lane.maxCalls() + " calls of this kind are already being received")));
    }

    /** Whether more of a proof request is to come, which its caller can send only as far as it is given room. */
    boolean expectsMore() {
        return carriesProof() && traffic != Traffic.UNSORTED && messages == 0 && !refusal.isDone();
    }

    /** Completes when there is room for this many bytes of the request in all. */
    CompletableFuture<Void> roomFor(long bytes) {
        long more = Math.min(bytes, frame.length()) - roomTaken;
        roomTaken += more;
        return place().take(more);
    }

    /** The caller has sent all that it will. Completes when a handler may have the request, which may be never. */
    CompletableFuture<Boolean> end() {
        if (!frame.isEmpty() || (messages == 0 && !streams)) {
            refuse(Status.INVALID_ARGUMENT.withDescription("the call ended without a whole message"));
        }
        return refusal.isDone() || !place().arrived()
                ? CompletableFuture.completedFuture(false)
                : place().take(0).thenApply(_ -> true);
    }

    /**
     * The next whole message. It may wait for room to inflate it. From here the place is kept, even if the caller goes,
     * until {@link #handled}.
     *
     * @return empty if the call has ended meanwhile
     */
    Optional<ByteString> take() throws IOException {
        Frame next;
        synchronized (this) {
            next = frames.poll();
            beingHandled = next != null && carriesProof();
        }
        if (next == null) {
            return Optional.empty();
        }
        var total = new AtomicLong(next.length());
        return Optional.of(next.message(bytes -> {
            requireSize(total.addAndGet(bytes));
            if (carriesProof()) {
                place().take(bytes).join();
            }
        }));
    }

    /** A proof request has now been spooled. Other calls keep their places, which is what limits their number. */
    void handled() {
        synchronized (this) {
            beingHandled = false;
        }
        if (carriesProof()) {
            release();
        }
    }

    private void release() {
        synchronized (this) {
            if (beingHandled) {
                return;
            }
            frames.clear();
        }
        Optional.ofNullable(place).ifPresent(Lane.Place::leave);
    }

    /** Lets go of all that has arrived. Only the connection's thread may. */
    void close() {
        frame = new Frame();
        release();
    }

    private Lane.Place place() {
        return requireNonNull(place);
    }
}
