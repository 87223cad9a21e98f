package sluice.params.fetch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import sluice.groth16.SluiceException;
import sluice.params.Digests;

/**
 * The first bytes of a file that is being fetched, and nothing else: it has no holes, and its length is all the state
 * that a download keeps. It only ever grows, and one process at a time has it.
 */
final class PartFile implements AutoCloseable {
    private final Path path;
    private final FileChannel channel;
    private long size;

    private PartFile(Path path, FileChannel channel) throws IOException {
        this.path = path;
        this.channel = channel;
        this.size = channel.size();
    }

    /** A link is not followed, since root may be fetching into a folder that others can write. */
    static PartFile open(Path path) throws IOException {
        FileChannel channel = FileChannel.open(path, CREATE, READ, WRITE, NOFOLLOW_LINKS);
        try {
            Ownership.inherit(path);
            if (channel.tryLock() == null) {
                throw new SluiceException("another process is fetching " + path);
            }
            return new PartFile(path, channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    Path path() {
        return path;
    }

    long size() {
        return size;
    }

    /** Appends those of the bytes that lie past the end. False, with nothing written, if the others differ from the file's. */
    boolean extend(long position, ByteBuffer bytes) {
        try {
            ByteBuffer known = ByteBuffer.allocate((int) Math.min(bytes.remaining(), size - position));
            while (known.hasRemaining()) {
                if (channel.read(known, position + known.position()) < 0) {
                    throw new IOException("something else has shortened it");
                }
            }
            if (!known.flip().equals(bytes.slice(bytes.position(), known.limit()))) {
                return false;
            }
            bytes.position(bytes.position() + known.limit());
            while (bytes.hasRemaining()) {
                size += channel.write(bytes, size);
            }
            return true;
        } catch (IOException e) {
            throw new SluiceException(
                    "cannot write " + path + " (" + e.getMessage() + "); run this again to resume", e);
        }
    }

    /** Of what has reached the disk. */
    String digest(DoubleConsumer progress) throws IOException {
        channel.force(true);
        return Digests.of(channel, progress);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
