package sluice.params.fetch;

import static sluice.params.fetch.BadAnswer.Kind.DISAGREEMENT;
import static sluice.params.fetch.BadAnswer.Kind.PASSING;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import sluice.groth16.SluiceException;

/**
 * Brings a {@link PartFile} to its end. Other connections fetch the next pieces into memory, once each. This thread
 * appends those in order and itself fetches whatever they failed to bring, so all waiting and trying again is here.
 */
final class FileTransfer implements AutoCloseable {
    static final int CONNECTIONS = 8;

    /** Asked for again before the first new byte, to see that the gateway's file is the one on disk. */
    static final int OVERLAP = 4096;

    private static final int TRIES_WHEN_REFUSED = 3;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
    private static final long UNKNOWN = Long.MAX_VALUE;

    /** @param bytes as many as came, which may be none */
    private record Piece(long from, CompletableFuture<ByteBuffer> bytes) {}

    private final RangeClient client;
    private final URI source;
    private final PartFile part;
    private final int pieceBytes;
    private final DoubleConsumer progress;
    private final ExecutorService connections = Executors.newVirtualThreadPerTaskExecutor();
    private final Deque<Piece> ahead = new ArrayDeque<>();
    private long total = UNKNOWN;

    FileTransfer(RangeClient client, URI source, PartFile part, int pieceBytes, DoubleConsumer progress) {
        this.client = client;
        this.source = source;
        this.part = part;
        this.pieceBytes = pieceBytes;
        this.progress = progress;
    }

    /** False if the gateway keeps saying that its file does not begin with the bytes on disk. */
    boolean run(Patience patience, Consumer<String> notices) throws InterruptedException {
        int fruitless = 0;
        int refused = 0;
        while (part.size() < total) {
            long before = part.size();
            try {
                advance();
                fruitless = 0;
                refused = 0;
            } catch (IOException e) {
                BadAnswer bad = e instanceof BadAnswer answer ? answer : new BadAnswer(PASSING, describe(e));
                fruitless = part.size() > before ? 0 : fruitless + 1;
                refused = bad.kind == PASSING ? 0 : refused + 1;
                if (refused == TRIES_WHEN_REFUSED && bad.kind == DISAGREEMENT) {
                    return false;
                }
                if (refused == TRIES_WHEN_REFUSED || fruitless == patience.tries()) {
                    throw new SluiceException(
                            "cannot fetch " + source + " (" + bad.getMessage() + "); run this again to resume", e);
                }
                if (fruitless > 0) {
                    Duration wait = Collections.min(
                            List.of(LONGEST_WAIT, Collections.max(List.of(patience.pause(), bad.retryAfter))));
                    notices.accept(bad.getMessage() + "; trying again in " + wait.toSeconds() + " s");
                    Thread.sleep(wait);
                }
            }
        }
        return true;
    }

    @Override
    public void close() {
        connections.shutdownNow();
    }

    private void advance() throws IOException, InterruptedException {
        ahead.removeIf(piece -> piece.from() < part.size());
        if (!ahead.isEmpty() && ahead.getFirst().from() == part.size()) {
            Piece piece = ahead.removeFirst();
            write(piece.from(), piece.bytes().join());
            lookAhead(piece.from() + pieceBytes);
        } else {
            receive(
                    ahead.isEmpty()
                            ? part.size() + pieceBytes
                            : ahead.getFirst().from());
        }
    }

    private void receive(long to) throws IOException, InterruptedException {
        long before = part.size();
        long from = Math.max(0, before - OVERLAP);
        RangeClient.Answer answer = client.get(source, from, to);
        try (Body body = answer.body()) {
            long length = answer.total().orElse(UNKNOWN);
            if (total != UNKNOWN && length != UNKNOWN && length != total) {
                throw new BadAnswer(PASSING, "the answer is for a file of another length");
            }
            if (length < before) {
                throw new BadAnswer(DISAGREEMENT, "the answer is shorter than what was fetched before");
            }
            if (answer.ranged()) {
                total = length;
                lookAhead(to);
            }
            long position = answer.ranged() ? from : 0;
            for (var buffers = body.next(); buffers != null; buffers = body.next()) {
                for (ByteBuffer bytes : buffers) {
                    position = write(position, bytes);
                }
            }
            if (!answer.ranged() && total == UNKNOWN && position > 0 && position >= before) {
                total = position;
            }
            if (part.size() == before && before < total) {
                throw new BadAnswer(PASSING, "the answer brought nothing new");
            }
        } catch (BadAnswer e) {
            if (e.kind == DISAGREEMENT) {
                forget();
            }
            throw e;
        }
    }

    /** What an answer about some other file has said, and has set going, must not count. */
    private void forget() {
        total = UNKNOWN;
        ahead.clear();
    }

    private long write(long position, ByteBuffer bytes) throws BadAnswer {
        long end = position + bytes.remaining();
        if (!part.extend(position, bytes)) {
            throw new BadAnswer(DISAGREEMENT, "the answer differs from what was fetched before");
        }
        if (total != UNKNOWN) {
            progress.accept((double) part.size() / total);
        }
        return end;
    }

    private void lookAhead(long first) {
        long length = total;
        long next = ahead.isEmpty() ? first : ahead.getLast().from() + pieceBytes;
        for (; ahead.size() < CONNECTIONS - 1 && next < length; next += pieceBytes) {
            long from = next;
            ahead.add(new Piece(from, CompletableFuture.supplyAsync(() -> prefetch(from, length), connections)));
        }
    }

    private ByteBuffer prefetch(long from, long length) {
        ByteBuffer piece = ByteBuffer.allocate((int) Math.min(pieceBytes, length - from));
        try {
            RangeClient.Answer answer = client.get(source, from, from + piece.capacity());
            try (Body body = answer.body()) {
                if (answer.ranged() && answer.total().orElseThrow() == length) {
                    for (var buffers = body.next(); buffers != null; buffers = body.next()) {
                        buffers.forEach(piece::put);
                    }
                }
            }
        } catch (BufferOverflowException _) {
            piece.clear();
        } catch (IOException | InterruptedException _) {
            // The rest is asked for again when its turn comes, and a failure is reported then.
        }
        return piece.flip();
    }

    private static String describe(IOException failure) {
        return failure instanceof ConnectException
                ? "cannot connect"
                : Objects.toString(failure.getMessage(), failure.toString());
    }
}
