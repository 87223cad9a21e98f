package sluice.filecoin.vanilla;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import sluice.filecoin.CircuitId;
import sluice.filecoin.TreeShape;
import sluice.filecoin.input.MerklePath;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/**
 * A cursor over one bincode entry: little-endian, with 64-bit list lengths and 32-bit variant tags. The circuit fixes
 * every length, so a length on the wire is only compared, never trusted.
 */
public final class Bincode {
    /** The most entries in a request. It is more than fit a 256 MiB message at 32 GiB. */
    public static final int MOST_ENTRIES = 16_384;

    private final ByteBuffer buffer;

    Bincode(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Refuses an entry that has not the length of the circuit's, and says which circuit's it has instead, if any. */
    public static void requireLength(CircuitId circuit, byte[] entry, int index) {
        if (entry.length != entryLength(circuit)) {
            String hint = circuitOf(entry)
                    .map(other -> "it has the length of a " + other + " one, so check the proof type")
                    .orElse("it is truncated, or not a vanilla proof");
            throw new SluiceException("vanilla proof %d has %d bytes, but one for %s has %d: %s"
                    .formatted(index, entry.length, circuit, entryLength(circuit), hint));
        }
    }

    static boolean hasEntryLength(byte[] entry) {
        return circuitOf(entry).isPresent();
    }

    static int merkleProofLength(TreeShape shape) {
        int runs = ProofLayout.of(shape).runs(shape).size();
        return Integer.BYTES + (2 + shape.siblings()) * Fr.BYTES + (runs + 2 * shape.levels()) * Long.BYTES;
    }

    long readLong() {
        return buffer.getLong();
    }

    Fr readElement() {
        return Fr.fromBytes(readElementBytes());
    }

    void readLength(int expected) {
        require(buffer.getLong() == expected, Long.BYTES, "the list length " + expected);
    }

    <T> List<T> readList(int length, Supplier<T> item) {
        readLength(length);
        return IntStream.range(0, length).mapToObj(_ -> item.get()).toList();
    }

    MerkleProof readMerkleProof(TreeShape shape) {
        ProofLayout layout = ProofLayout.of(shape);
        require(buffer.getInt() == layout.tag, Integer.BYTES, "the tag of a " + layout.variant + " Merkle proof");
        if (layout.rootFirst()) {
            return new MerkleProof(readElement(), readElement(), readPath(shape));
        }
        MerklePath path = readPath(shape);
        return new MerkleProof(readElement(), readElement(), path);
    }

    void writeLong(long value) {
        buffer.putLong(value);
    }

    void writeElement(Fr element) {
        buffer.put(element.toBytes());
    }

    <T> void writeList(List<T> items, Consumer<T> item) {
        buffer.putLong(items.size());
        items.forEach(item);
    }

    void writeMerkleProof(MerkleProof proof) {
        ProofLayout layout = ProofLayout.of(proof.path().shape());
        buffer.putInt(layout.tag);
        if (!layout.rootFirst()) {
            writePath(proof.path());
        }
        writeElement(proof.root());
        writeElement(proof.leaf());
        if (layout.rootFirst()) {
            writePath(proof.path());
        }
    }

    private MerklePath readPath(TreeShape shape) {
        PathBuilder path = new PathBuilder(shape);
        for (ProofLayout.Run run : ProofLayout.of(shape).runs(shape)) {
            readLength(run.to() - run.from());
            for (int level = run.from(); level < run.to(); level++) {
                int arity = shape.arity(level);
                readLength(arity - 1);
                for (int i = 0; i < arity - 1; i++) {
                    path.sibling(level, i, readElementBytes());
                }
                long position = buffer.getLong();
                require(position >= 0 && position < arity, Long.BYTES, "a position among siblings");
                path.position(level, (int) position);
            }
        }
        return path.build();
    }

    private void writePath(MerklePath path) {
        for (ProofLayout.Run run : ProofLayout.of(path.shape()).runs(path.shape())) {
            buffer.putLong(run.to() - run.from());
            for (int level = run.from(); level < run.to(); level++) {
                buffer.putLong(path.shape().arity(level) - 1)
                        .put(path.siblingBytes(level))
                        .putLong(path.position(level));
            }
        }
    }

    private byte[] readElementBytes() {
        byte[] bytes = new byte[Fr.BYTES];
        buffer.get(bytes);
        require(Fr.isCanonical(MemorySegment.ofArray(bytes), 0), Fr.BYTES, "a canonical field element");
        return bytes;
    }

    private void require(boolean condition, int bytesJustRead, String wanted) {
        if (!condition) {
            throw new SluiceException("the value at byte " + (buffer.position() - bytesJustRead) + " is not " + wanted);
        }
    }

    private static Optional<CircuitId> circuitOf(byte[] entry) {
        return CircuitId.all().stream()
                .filter(circuit -> entryLength(circuit) == entry.length)
                .findFirst();
    }

    public static int entryLength(CircuitId circuit) {
        return switch (circuit.kind()) {
            case POREP -> -1; // Its vanilla proofs come as JSON.
            case SNAP -> UpdateProof.length(circuit);
            case WINDOW_POST, WINNING_POST -> SectorProof.length(circuit);
        };
    }
}
