package sluice.groth16.params;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import sluice.groth16.PendingFile;
import sluice.groth16.curve.Curve;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;

/** Takes the points of a {@link PreparedFile}, in any order and from any thread. */
public final class PreparedWriter {
    private final PendingFile file;
    private final PreparedLayout layout;

    private PreparedWriter(PendingFile file, PreparedLayout layout) {
        this.file = file;
        this.layout = layout;
    }

    /** The file appears beside the original once the body has given it every point, or else not at all. */
    public static void write(ParameterFile original, Shape shape, Shifts shifts, Consumer<PreparedWriter> body) {
        Path path = PreparedFile.beside(original.path());
        PreparedLayout layout = new PreparedLayout(shape, PreparedLayout.VERSION);
        try (PendingFile file = new PendingFile(path)) {
            ParameterGenerator.requireRoom(path, layout.bytes());
            PointWriter.writeFully(file.channel(), ByteBuffer.wrap(layout.head(original.verifyingKey())), 0);
            PointWriter.writeFully(file.channel(), ByteBuffer.wrap(shifts.toBytes()), layout.offsetOfShifts());
            body.accept(new PreparedWriter(file, layout));
            file.channel().force(false);
            file.commit();
        } catch (IOException | UncheckedIOException e) {
            throw ParameterGenerator.unwritable(path, e);
        }
    }

    public Elimination elimination() {
        return layout.elimination();
    }

    /** Takes under 2 GiB of points for consecutive rows or variables, inputs first, and leaves out those that the section lacks. */
    public void put(Section section, int first, MemorySegment points) {
        RankedBits members = layout.members(section);
        int size = Curve.G1.pointBytes();
        int count = (int) (points.byteSize() / size);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment kept = arena.allocate((long) size * (members.rank(first + count) - members.rank(first)));
            for (int i = 0, at = 0; i < count; i++) {
                if (members.contains(first + i)) {
                    MemorySegment.copy(points, (long) i * size, kept, (long) at++ * size, size);
                }
            }
            PointWriter.writeFully(file.channel(), kept.asByteBuffer(), layout.offsetOf(section, members.rank(first)));
        }
    }

    PreparedLayout layout() {
        return layout;
    }

    void put(Stretches stretches, GeneratorMultiplier multiplier, DoubleConsumer progress) {
        stretches.write(file.channel(), layout.offsetOfShifts(), multiplier, progress);
    }
}
