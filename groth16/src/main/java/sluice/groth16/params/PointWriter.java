package sluice.groth16.params;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.curve.Curve;
import sluice.groth16.field.Fr;

/** Turns scalars into points on the calling thread, while other threads write the earlier points to the file. */
final class PointWriter implements AutoCloseable {
    private static final int BUFFERS = 4;
    private static final int THREADS = 8;
    private static final int BYTES_PER_WRITE = 1 << 24;

    private final FileChannel file;
    private final GeneratorMultiplier multiplier;
    private final Arena arena = Arena.ofShared();
    private final ExecutorService writers = Executors.newFixedThreadPool(
            THREADS, Thread.ofPlatform().name("parameter-writer-", 1).daemon().factory());
    private final Queue<Buffer> buffers = new ArrayDeque<>();

    /** Free for new points once its writes are done. */
    private record Buffer(MemorySegment memory, List<CompletableFuture<Void>> writes) {
        void await() {
            writes.forEach(CompletableFuture::join);
            writes.clear();
        }
    }

    PointWriter(FileChannel file, GeneratorMultiplier multiplier, int longestRun) {
        this.file = file;
        this.multiplier = multiplier;
        while (buffers.size() < BUFFERS) {
            long bytes = (long) longestRun * Curve.G2.pointBytes();
            buffers.add(new Buffer(NativeMemory.allocate(arena, bytes), new ArrayList<>()));
        }
    }

    /** Returns the bytes of the run's points. Its scalars are not needed afterwards. */
    long write(Exponents.Run run) {
        long size = run.scalars().byteSize() / Fr.BYTES * run.curve().pointBytes();
        if (size == 0) {
            return 0;
        }
        Buffer buffer = buffers.remove();
        buffers.add(buffer);
        buffer.await();
        MemorySegment points = buffer.memory().asSlice(0, size);
        switch (run.curve()) {
            case G1 -> multiplier.multiplyG1(run.scalars(), points);
            case G2 -> multiplier.multiplyG2(run.scalars(), points);
        }
        for (long done = 0; done < size; done += BYTES_PER_WRITE) {
            ByteBuffer piece =
                    points.asSlice(done, Math.min(BYTES_PER_WRITE, size - done)).asByteBuffer();
            long position = run.fileOffset() + done;
            buffer.writes().add(CompletableFuture.runAsync(() -> writeFully(file, piece, position), writers));
        }
        return size;
    }

    /** Waits for every write, and throws if one failed. */
    void finish() {
        buffers.forEach(Buffer::await);
    }

    @Override
    public void close() {
        writers.close();
        arena.close();
    }

    static void writeFully(FileChannel file, ByteBuffer bytes, long position) {
        try {
            while (bytes.hasRemaining()) {
                file.write(bytes, position + bytes.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
