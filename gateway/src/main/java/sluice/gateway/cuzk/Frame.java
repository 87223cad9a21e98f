package sluice.gateway.cuzk;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.zip.GZIPInputStream;

/**
 * One message as gRPC sends it: a compression flag, a 32-bit length and the bytes. They are copied into chunks as they
 * come, so its memory follows what has arrived, whatever length it claims and however small the pieces are.
 */
final class Frame {
    static final int PREFIX_BYTES = 5;

    /** Enough to hold any request id that is accepted, and the proof kind after it. */
    private static final int HEAD_BYTES = 1024;

    private static final int CHUNK_BYTES = 64 << 10;

    private final ByteBuffer prefix = ByteBuffer.allocate(PREFIX_BYTES);
    private ByteBuffer chunk = prefix;
    private ByteString body = ByteString.EMPTY;

    /** Reads as far as the end of the prefix, the head or the next chunk, and says whether it got there. */
    boolean read(ByteBuf data) {
        if (!chunk.hasRemaining()) {
            chunk = ByteBuffer.allocate(
                    (int) Math.min(length() - body.size(), body.isEmpty() ? HEAD_BYTES : CHUNK_BYTES));
        }
        boolean inPrefix = prefix.hasRemaining();
        int bytes = Math.min(chunk.remaining(), data.readableBytes());
        data.readBytes(chunk.array(), chunk.position(), bytes);
        if (chunk.position(chunk.position() + bytes).hasRemaining()) {
            return false;
        }
        if (!inPrefix) {
            body = body.concat(UnsafeByteOperations.unsafeWrap(chunk.array()));
        }
        return true;
    }

    boolean isEmpty() {
        return prefix.position() == 0;
    }

    boolean hasHead() {
        return !body.isEmpty() || isWhole();
    }

    boolean isWhole() {
        return !prefix.hasRemaining() && body.size() == length();
    }

    boolean compressed() {
        return prefix.get(0) != 0;
    }

    long length() {
        return Integer.toUnsignedLong(prefix.getInt(1));
    }

    /** What has arrived of the message, inflated. */
    InputStream open() throws IOException {
        return compressed() ? new GZIPInputStream(body.newInput()) : body.newInput();
    }

    /** @param onInflated is told the size of each chunk that inflating adds, and may block or throw */
    ByteString message(IntConsumer onInflated) throws IOException {
        if (!compressed()) {
            return body;
        }
        ByteString message = ByteString.EMPTY;
        try (InputStream in = open()) {
            for (byte[] next = in.readNBytes(CHUNK_BYTES); next.length > 0; next = in.readNBytes(CHUNK_BYTES)) {
                onInflated.accept(next.length);
                message = message.concat(UnsafeByteOperations.unsafeWrap(next));
            }
        }
        return message;
    }
}
