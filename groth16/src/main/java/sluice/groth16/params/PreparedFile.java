package sluice.groth16.params;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/**
 * A parameter file seen through the {@code .prepared} file beside it, which replaces section h by a point for each row,
 * and section l by a point for each input and aux variable. docs/formats.md defines them.
 */
public final class PreparedFile implements PointSource, AutoCloseable {
    private final ParameterFile original;
    private final OpenFile file;
    private final PreparedLayout layout;

    /** The prepared file is at fault, and the original may be sound. */
    public static final class UnusableException extends SluiceException {
        private static final long serialVersionUID = 1;

        private UnusableException(String why) {
            super(why + "; run 'sluice params prepare' again");
        }
    }

    private PreparedFile(ParameterFile original, VerifyingKey key, OpenFile file, PreparedLayout layout) {
        this.original = original;
        this.file = file;
        this.layout = layout;
        byte[] head = file.read(0, PreparedLayout.HEAD_BYTES);
        int kind = PreparedLayout.KIND.length;
        require(Arrays.equals(head, 0, kind, PreparedLayout.KIND, 0, kind), "is not a prepared file");
        int version = ByteBuffer.wrap(head).getInt(kind);
        require(version == PreparedLayout.VERSION, "has version " + version + ", which this release cannot read");
        require(Arrays.equals(head, layout.head(key)), "was made from other parameters");
        require(file.size() == layout.bytes(), "has " + file.size() + " bytes instead of " + layout.bytes());
    }

    public static Path beside(Path paramsFile) {
        return GeneratedMarker.sibling(paramsFile, ".prepared");
    }

    /**
     * Reads only the head. The original stays its caller's to close.
     *
     * @throws UnusableException if the file cannot be read, or does not belong to these parameters
     */
    public static PreparedFile open(ParameterFile original, Shape shape) {
        VerifyingKey key = original.verifyingKey();
        try {
            return OpenFile.ownedBy(
                    beside(original.path()), file -> new PreparedFile(original, key, file, PreparedLayout.of(shape)));
        } catch (SluiceException e) {
            throw new UnusableException(String.valueOf(e.getMessage()));
        }
    }

    /**
     * Whether a row's point is multiplied as if its value in A were 1 less. These are the rows that make a variable a
     * bit, (1 - x)·x = 0: shifted, both sides are zero half the time, and then the row costs nothing.
     */
    public static boolean shifts(Template template, int row) {
        return template.c().rowStarts()[row] == template.c().rowStarts()[row + 1];
    }

    @Override
    public void read(Section section, long firstPoint, MemorySegment target) {
        if (replaces(section)) {
            file.read(layout.offsetOf(section, firstPoint), target);
        } else {
            original.read(section, firstPoint, target);
        }
    }

    @Override
    public SluiceException damagedAt(Section section, long point) {
        return replaces(section)
                ? new UnusableException("%s is damaged: point %d of section %s is not on the curve"
                        .formatted(file.path(), point, section))
                : original.damagedAt(section, point);
    }

    @Override
    public void close() {
        file.close();
    }

    private static boolean replaces(Section section) {
        return section == Section.H || section == Section.L;
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new SluiceException(file.path() + " " + otherwise);
        }
    }
}
