package sluice.groth16.params;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import sluice.groth16.FileVersion;
import sluice.groth16.SluiceException;

/** A file of points that any thread may read. Every failure is a {@link SluiceException} that names it. */
record OpenFile(Path path, FileChannel channel, String version) implements AutoCloseable {
    private static final int BYTES_PER_READ = 1 << 26;

    /** Builds an object that owns the file, which is closed if building it fails. */
    static <T> T ownedBy(Path path, Function<OpenFile, T> constructor) {
        OpenFile file;
        try {
            String version = FileVersion.of(path).toString();
            file = new OpenFile(path, FileChannel.open(path), version);
        } catch (NoSuchFileException e) {
            throw new SluiceException("the parameter file " + path + " is missing", e);
        } catch (IOException e) {
            throw unreadable(path, e);
        }
        try {
            return constructor.apply(file);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    long size() {
        try {
            return channel.size();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    byte[] read(long position, int count) {
        byte[] bytes = new byte[count];
        read(position, MemorySegment.ofArray(bytes));
        return bytes;
    }

    void read(long position, MemorySegment target) {
        long size = target.byteSize();
        try {
            for (long done = 0; done < size; ) {
                ByteBuffer part = target.asSlice(done, Math.min(BYTES_PER_READ, size - done))
                        .asByteBuffer();
                int count = channel.read(part, position + done);
                if (count < 0) {
                    throw new SluiceException(
                            "the parameter file " + path + " is truncated: it ends after " + size() + " bytes");
                }
                done += count;
            }
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private static SluiceException unreadable(Path path, IOException cause) {
        return new SluiceException("cannot read the parameter file " + path + ": " + cause, cause);
    }
}
