package sluice.gateway.upstream;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.UUID;

/** A request exactly as it came, kept in case the upstream has to be asked. The spool keeps only what Sluice needs of it. */
interface KeptMessage extends AutoCloseable {
    /** It blocks. */
    SubmitProofRequest read() throws IOException;

    @Override
    default void close() throws IOException {}

    /** For WinningPoSt, which is small and never waits for a disk. */
    static KeptMessage inMemory(SubmitProofRequest message) {
        return () -> message;
    }

    /** The file has no name once it is open, so not even a crash leaves it behind. */
    static KeptMessage onDisk(SubmitProofRequest message, Path folder) throws IOException {
        Path name = folder.resolve("fallback-" + UUID.randomUUID());
        var file = FileChannel.open(name, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        try {
            message.writeTo(Channels.newOutputStream(file));
            return new OnDisk(file);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    record OnDisk(FileChannel file) implements KeptMessage {
        @Override
        public SubmitProofRequest read() throws IOException {
            return SubmitProofRequest.parseFrom(Channels.newInputStream(file.position(0)));
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
