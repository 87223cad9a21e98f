package sluice.filecoin.vanilla;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static sluice.filecoin.vanilla.JsonReader.field;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Base64;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import sluice.filecoin.RegisteredProof;
import sluice.groth16.SluiceException;

/**
 * The content of {@code c1.json}: a JSON wrapper whose {@code Phase1Out} is the base64 of a second JSON document.
 *
 * <p>Neither document is ever held whole. One thread reads the wrapper and decodes the base64 into a pipe, while the
 * caller's thread parses what comes out of it.
 *
 * @param sectorNumber the wrapper's {@code SectorNum}. The request's own number is the one that counts
 */
public record C1File(long sectorNumber, SealOutput seal) {
    private static final String WRAPPER = "the C1 file";
    private static final String INNER = "the C1 file's Phase1Out";
    /** Jackson alone would cross into the kernel for every 2,000 bytes. */
    private static final int BUFFER = BulkParser.CHUNK;

    @FunctionalInterface
    private interface InnerReader<T> {
        T read(JsonReader in, CompletableFuture<Long> sectorNumber) throws IOException;
    }

    /** Parses the whole file. The form is checked here; whether the proofs hold is not. */
    public static C1File read(Callable<InputStream> source) {
        return unwrap(source, (in, sectorNumber) -> {
            SealOutput seal = SealOutputReader.read(in);
            return new C1File(sectorNumber.join(), seal);
        });
    }

    /** Reads only as far as the proof type. */
    public static RegisteredProof peekType(Callable<InputStream> source) {
        return unwrap(source, (in, _) -> SealOutputReader.peekType(in));
    }

    /** Writes the file as lotus-bench does. The stream is left open. */
    public void write(OutputStream out) throws IOException {
        out.write("{\"SectorNum\":%s,\"Phase1Out\":\""
                .formatted(Long.toUnsignedString(sectorNumber))
                .getBytes(US_ASCII));
        try (JsonGenerator inner =
                Json.FACTORY.createGenerator(Base64.getEncoder().wrap(new KeptOpen(out)))) {
            new SealOutputWriter(inner).write(seal);
        }
        out.write(("\",\"SectorSize\":" + seal.proof().size().bytes() + "}").getBytes(US_ASCII));
    }

    private static <T> T unwrap(Callable<InputStream> source, InnerReader<T> reader) {
        CompletableFuture<Long> wrapper = new CompletableFuture<>();
        try {
            Pipe pipe = Pipe.open();
            Thread.ofVirtual().name("c1-unwrap").start(() -> feed(source, pipe.sink(), wrapper));
            try (InputStream decoded = new BufferedInputStream(Channels.newInputStream(pipe.source()), BUFFER);
                    JsonParser parser = Json.FACTORY.createParser(decoded)) {
                return parseInner(parser, reader, wrapper);
            }
        } catch (IOException e) {
            throw Json.failure(INNER, e);
        }
    }

    /** A failure of the wrapper also cuts the inner document short, and is the one to report. */
    private static <T> T parseInner(JsonParser parser, InnerReader<T> reader, CompletableFuture<Long> wrapper)
            throws IOException {
        try {
            return reader.read(new JsonReader(parser, INNER), wrapper);
        } catch (IOException | SluiceException | CompletionException e) {
            if (wrapper.isCompletedExceptionally() && wrapper.exceptionNow() instanceof SluiceException cause) {
                throw cause;
            }
            throw e;
        }
    }

    /** The outcome is set before the pipe closes, so a reader that meets the pipe's end can tell why. */
    private static void feed(Callable<InputStream> source, Pipe.SinkChannel sink, CompletableFuture<Long> outcome) {
        try (OutputStream decoded = new BufferedOutputStream(Channels.newOutputStream(sink), BUFFER)) {
            try (InputStream file = new BufferedInputStream(source.call(), BUFFER);
                    JsonParser parser = Json.FACTORY.createParser(file)) {
                outcome.complete(readWrapper(parser, decoded));
            } catch (SluiceException e) {
                outcome.completeExceptionally(e);
            } catch (IOException | IllegalArgumentException e) {
                outcome.completeExceptionally(Json.failure(WRAPPER, e));
            } catch (Throwable e) {
                outcome.completeExceptionally(e);
            }
        } catch (IOException e) {
            outcome.completeExceptionally(e);
        }
    }

    private static long readWrapper(JsonParser parser, OutputStream decoded) throws IOException {
        JsonReader in = new JsonReader(parser, WRAPPER);
        var inner = field("Phase1Out", () -> {
            in.expect(JsonToken.VALUE_STRING, "a base64 string");
            return parser.readBinaryValue(Json.BASE64, decoded);
        });
        var sectorNumber = field("SectorNum", () -> {
            // It only ever appears in a hint, so a quoted or odd number is no reason to refuse a proof.
            return parser.skipChildren().getValueAsLong();
        });
        in.object(inner, sectorNumber);
        in.end();
        return sectorNumber.get();
    }

    /** Lets the base64 encoder be closed, which writes its padding, in the middle of the wrapper. */
    private static final class KeptOpen extends FilterOutputStream {
        KeptOpen(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}
