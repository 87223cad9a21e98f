package sluice.groth16.params;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import sluice.groth16.PendingFile;
import sluice.groth16.params.ParameterFile.Section;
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
    public static void write(ParameterFile original, Shape shape, Consumer<PreparedWriter> body) {
        Path path = PreparedFile.beside(original.path());
        PreparedLayout layout = PreparedLayout.of(shape);
        try (PendingFile file = new PendingFile(path)) {
            ParameterGenerator.requireRoom(path, layout.bytes());
            PointWriter.writeFully(file.channel(), ByteBuffer.wrap(layout.head(original.verifyingKey())), 0);
            body.accept(new PreparedWriter(file, layout));
            file.channel().force(false);
            file.commit();
        } catch (IOException | UncheckedIOException e) {
            throw ParameterGenerator.unwritable(path, e);
        }
    }

    /** Less than 2 GiB of section h or l. */
    public void put(Section section, long firstPoint, MemorySegment points) {
        PointWriter.writeFully(file.channel(), points.asByteBuffer(), layout.offsetOf(section, firstPoint));
    }

    void put(Stretches stretches, GeneratorMultiplier multiplier, DoubleConsumer progress) {
        stretches.write(file.channel(), layout.bytes(), multiplier, progress);
    }
}
