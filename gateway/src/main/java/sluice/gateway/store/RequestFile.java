package sluice.gateway.store;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.CountingInputStream;
import com.google.common.io.CountingOutputStream;
import com.google.common.io.MoreFiles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.groth16.SluiceException;

/**
 * A request as the spool keeps it: a magic number and a version, the fields, and then the payload, either as a count of
 * entries with their lengths or as -1 and the C1 document to the end of the file. Numbers are big-endian.
 */
public final class RequestFile {
    private static final int MAGIC = 0x534c5251; // "SLRQ"
    /** Raise the store's schema version with it, so that an older Sluice refuses the folder before it fails any job. */
    private static final int VERSION = 1;

    private static final int C1_DOCUMENT = -1;
    private static final int BUFFER_BYTES = 1 << 16;

    /** The SHA-256 and the length of a request's file, which identify its content. */
    public record Fingerprint(String digest, long bytes) {}

    private RequestFile() {}

    /** Of the file that {@link #write} would write, without touching the disk. */
    public static Fingerprint fingerprint(ProofRequest request) throws IOException {
        var hashed = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        var counted = new CountingOutputStream(hashed);
        write(request, counted);
        return new Fingerprint(hashed.hash().toString(), counted.getCount());
    }

    static void write(ProofRequest request, OutputStream sink) throws IOException {
        var out = new DataOutputStream(new BufferedOutputStream(sink, BUFFER_BYTES));
        out.writeInt(MAGIC);
        out.writeInt(VERSION);
        out.writeUTF(request.kind().id());
        out.writeLong(request.registeredProof());
        out.writeLong(request.minerId());
        out.writeLong(request.sectorNumber());
        out.writeInt(request.partitionIndex());
        writeAll(out, List.of(request.randomness(), request.commROld(), request.commRNew(), request.commDNew()));
        switch (request.payload()) {
            case Payload.Entries list -> {
                out.writeInt(list.entries().size());
                writeAll(out, list.entries());
            }
            case Payload.C1 document -> {
                out.writeInt(C1_DOCUMENT);
                try (InputStream in = document.source().open()) {
                    in.transferTo(out);
                }
            }
        }
        out.flush();
    }

    /** Reads a file back, having made sure that it still has the digest it was accepted with. */
    static ProofRequest read(Path file, String digest) throws IOException {
        if (!MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString().equals(digest)) {
            throw new SluiceException(file + " has changed since the job was accepted; send the request again");
        }
        try (InputStream stream = Files.newInputStream(file)) {
            var counted = new CountingInputStream(new BufferedInputStream(stream, BUFFER_BYTES));
            var in = new DataInputStream(counted);
            int version = in.readInt() == MAGIC ? in.readInt() : 0;
            if (version != VERSION) {
                throw new SluiceException("%s has version %d, and this Sluice reads version %d; send the request again"
                        .formatted(file, version, VERSION));
            }
            return new ProofRequest(
                    ProofKind.parse(in.readUTF()),
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    in.readInt(),
                    readBytes(in),
                    readBytes(in),
                    readBytes(in),
                    readBytes(in),
                    readPayload(in, file, counted.getCount() + Integer.BYTES));
        }
    }

    private static Payload readPayload(DataInputStream in, Path file, long start) throws IOException {
        int count = in.readInt();
        if (count == C1_DOCUMENT) {
            return new Payload.C1(() -> {
                InputStream document = Files.newInputStream(file);
                document.skipNBytes(start);
                return document;
            });
        }
        List<byte[]> entries = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            entries.add(readBytes(in));
        }
        return new Payload.Entries(entries);
    }

    private static void writeAll(DataOutputStream out, List<byte[]> values) throws IOException {
        for (byte[] value : values) {
            out.writeInt(value.length);
            out.write(value);
        }
    }

    private static byte[] readBytes(DataInputStream in) throws IOException {
        byte[] value = new byte[in.readInt()];
        in.readFully(value);
        return value;
    }
}
