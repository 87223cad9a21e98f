package sluice.params.fetch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The body of an answer, read with a timeout. The JDK's client has one only for the headers. */
final class Body implements Flow.Subscriber<List<ByteBuffer>>, AutoCloseable {
    /** With neither bytes nor a failure, it is the end. */
    private record Signal(
            @Nullable List<ByteBuffer> bytes, @Nullable Throwable failure) {}

    private final BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final Duration silence;

    Body(Duration silence) {
        this.silence = silence;
    }

    /** The next bytes, or null at the end. */
    @Nullable
    List<ByteBuffer> next() throws IOException, InterruptedException {
        var _ = subscription.thenAccept(source -> source.request(1));
        Signal signal = signals.poll(silence.toNanos(), NANOSECONDS);
        if (signal == null) {
            throw new HttpTimeoutException("nothing came for " + silence.toSeconds() + " s");
        }
        if (signal.failure() != null) {
            throw new IOException("the connection broke", signal.failure());
        }
        return signal.bytes();
    }

    @Override
    public void close() {
        var _ = subscription.thenAccept(Flow.Subscription::cancel);
    }

    @Override
    public void onSubscribe(Flow.Subscription source) {
        subscription.complete(source);
    }

    @Override
    public void onNext(List<ByteBuffer> bytes) {
        signals.add(new Signal(bytes, null));
    }

    @Override
    public void onError(Throwable failure) {
        signals.add(new Signal(null, failure));
    }

    @Override
    public void onComplete() {
        signals.add(new Signal(null, null));
    }
}
