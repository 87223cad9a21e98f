package sluice.groth16.shape;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** A file of byte and int arrays, each after its length, and then the CRC-32C of all that. It is little-endian. */
final class ArrayFile {
    private static final int BUFFER_BYTES = 1 << 18;

    private ArrayFile() {}

    private static ByteBuffer newBuffer() {
        return ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    static final class Writer {
        private final FileChannel channel;
        private final ByteBuffer buffer = newBuffer();
        private final CRC32C checksum = new CRC32C();

        Writer(FileChannel channel) {
            this.channel = channel;
        }

        void bytes(byte[] values) throws IOException {
            room().putInt(values.length);
            for (byte value : values) {
                room().put(value);
            }
        }

        void ints(int... values) throws IOException {
            room().putInt(values.length);
            for (int value : values) {
                room().putInt(value);
            }
        }

        void finish() throws IOException {
            flush();
            buffer.putInt((int) checksum.getValue());
            flush();
        }

        private ByteBuffer room() throws IOException {
            if (buffer.remaining() < Integer.BYTES) {
                flush();
            }
            return buffer;
        }

        private void flush() throws IOException {
            checksum.update(buffer.flip().duplicate());
            while (buffer.hasRemaining()) {
                channel.write(buffer);
            }
            buffer.clear();
        }
    }

    static final class Reader implements AutoCloseable {
        private final FileChannel channel;
        private final long size;
        private final ByteBuffer buffer = newBuffer().limit(0);

        /** Checks the whole file first, so that no damaged length is ever believed. */
        Reader(Path file) throws IOException {
            channel = FileChannel.open(file);
            try {
                size = channel.size();
                requireChecksum();
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        }

        byte[] bytes() throws IOException {
            byte[] values = new byte[length(1)];
            for (int i = 0; i < values.length; i++) {
                values[i] = atLeast(1).get();
            }
            return values;
        }

        int[] ints() throws IOException {
            int[] values = new int[length(Integer.BYTES)];
            int done = 0;
            while (done < values.length) {
                int count =
                        Math.min(values.length - done, atLeast(Integer.BYTES).remaining() / Integer.BYTES);
                buffer.asIntBuffer().get(values, done, count);
                buffer.position(buffer.position() + count * Integer.BYTES);
                done += count;
            }
            return values;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }

        private void requireChecksum() throws IOException {
            CRC32C checksum = new CRC32C();
            long left = size - Integer.BYTES;
            while (left > 0) {
                int count = (int) Math.min(left, atLeast(1).remaining());
                checksum.update(buffer.slice(buffer.position(), count));
                buffer.position(buffer.position() + count);
                left -= count;
            }
            if (atLeast(Integer.BYTES).getInt() != (int) checksum.getValue()) {
                throw new IOException("wrong checksum");
            }
            channel.position(0);
        }

        private int length(int itemBytes) throws IOException {
            int length = atLeast(Integer.BYTES).getInt();
            if (length < 0 || (long) length * itemBytes > size) {
                throw new EOFException();
            }
            return length;
        }

        private ByteBuffer atLeast(int bytes) throws IOException {
            while (buffer.remaining() < bytes) {
                if (channel.read(buffer.compact()) < 0) {
                    throw new EOFException();
                }
                buffer.flip();
            }
            return buffer;
        }
    }
}
