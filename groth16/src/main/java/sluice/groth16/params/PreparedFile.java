package sluice.groth16.params;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Shape;

/**
 * A parameter file seen through the {@code .prepared} file beside it, which replaces section h by a point for each row,
 * and section l, and perhaps a, by points for the inputs and the aux variables that are not eliminated. docs/formats.md defines them.
 */
public final class PreparedFile implements PointSource, AutoCloseable {
    private final ParameterFile original;
    private final OpenFile file;
    private final PreparedLayout layout;
    private final Shifts shifts;

    /** The prepared file is at fault, and the original may be sound. */
    public static final class UnusableException extends SluiceException {
        private static final long serialVersionUID = 1;

        private UnusableException(String why) {
            super(why + "; run 'sluice params prepare' again");
        }
    }

    private PreparedFile(ParameterFile original, VerifyingKey key, OpenFile file, Shape shape) {
        this.original = original;
        this.file = file;
        byte[] head = file.read(0, PreparedLayout.HEAD_BYTES);
        int kind = PreparedLayout.KIND.length;
        require(Arrays.equals(head, 0, kind, PreparedLayout.KIND, 0, kind), "is not a prepared file");
        int version = ByteBuffer.wrap(head).getInt(kind);
        require(
                version >= PreparedLayout.FIRST_VERSION && version <= PreparedLayout.VERSION,
                "has version " + version + ", which this release cannot read");
        this.layout = new PreparedLayout(shape, version);
        require(Arrays.equals(head, layout.head(key)), "was made from other parameters");
        require(file.size() == layout.bytes(), "has " + file.size() + " bytes instead of " + layout.bytes());
        this.shifts = version == PreparedLayout.FIRST_VERSION
                ? Shifts.ofBits(shape)
                : Shifts.fromBytes(shape, file.read(layout.offsetOfShifts(), layout.shiftBytes()))
                        .orElseThrow(() -> new SluiceException(file.path() + " is damaged: a shift is out of range"));
    }

    public static Path beside(Path paramsFile) {
        return GeneratedMarker.sibling(paramsFile, ".prepared");
    }

    /**
     * Reads no points. The original stays its caller's to close.
     *
     * @throws UnusableException if the file cannot be read, or does not belong to these parameters
     */
    public static PreparedFile open(ParameterFile original, Shape shape) {
        VerifyingKey key = original.verifyingKey();
        try {
            return OpenFile.ownedBy(beside(original.path()), file -> new PreparedFile(original, key, file, shape));
        } catch (SluiceException e) {
            throw new UnusableException(String.valueOf(e.getMessage()));
        }
    }

    public Elimination elimination() {
        return layout.elimination();
    }

    public Shifts shifts() {
        return shifts;
    }

    @Override
    public void read(Section section, long firstPoint, MemorySegment target) {
        if (layout.replaces(section)) {
            file.read(layout.offsetOf(section, firstPoint), target);
        } else {
            original.read(section, firstPoint, target);
        }
    }

    @Override
    public String version(Section section) {
        return layout.replaces(section) ? file.version() : original.version(section);
    }

    @Override
    public SluiceException damagedAt(Section section, long point) {
        return layout.replaces(section)
                ? new UnusableException("%s is damaged: point %d of section %s is not on the curve"
                        .formatted(file.path(), point, section))
                : original.damagedAt(section, point);
    }

    @Override
    public void close() {
        file.close();
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new SluiceException(file.path() + " " + otherwise);
        }
    }
}
