package sluice.groth16.params;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;
import sluice.groth16.curve.Curve;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/**
 * An open {@code .params} file in bellperson's format. It is read and never mapped, so that a disk error is an exception
 * and its pages are not counted as this process's. Any thread may use it. Every failure is a {@link SluiceException}
 * that names the file.
 */
public final class ParameterFile implements PointSource, AutoCloseable {
    private final Path path;
    private final OpenFile file;
    private final FileLayout layout;
    private @Nullable VerifyingKey verifyingKey;

    /** The runs of points after the verifying key, in the file's order. */
    public enum Section {
        /** One for each coefficient of the quotient: the domain's size less one. */
        H(Curve.G1),
        /** One for each aux variable. */
        L(Curve.G1),
        /** One for each input, then one for each aux variable that {@linkplain Densities occurs} in A. */
        A(Curve.G1),
        /** One for each input that occurs in B, then one for each aux variable that does. */
        B_G1(Curve.G1),
        B_G2(Curve.G2);

        private final Curve curve;

        Section(Curve curve) {
            this.curve = curve;
        }

        public Curve curve() {
            return curve;
        }

        public int pointBytes() {
            return curve.pointBytes();
        }

        /** bellperson's name for it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private ParameterFile(OpenFile file) {
        this.path = file.path();
        this.file = file;
        this.layout = readLayout();
    }

    /** Reads only the counts, and checks the file's length against them. */
    public static ParameterFile open(Path path) {
        return OpenFile.ownedBy(path, ParameterFile::new);
    }

    public Path path() {
        return path;
    }

    /** Read and validated on first use. */
    public synchronized VerifyingKey verifyingKey() {
        if (verifyingKey == null) {
            verifyingKey = VerifyingKey.parse(file.read(0, (int) VerifyingKey.size(layout.inputs())), path.toString());
        }
        return verifyingKey;
    }

    /** How many points the section has. */
    public long count(Section section) {
        return layout.count(section);
    }

    @Override
    public void read(Section section, long firstPoint, MemorySegment target) {
        Objects.checkFromIndexSize(firstPoint, Math.ceilDiv(target.byteSize(), section.pointBytes()), count(section));
        file.read(layout.offsetOf(section, firstPoint), target);
    }

    @Override
    public String version(Section section) {
        return file.version();
    }

    @Override
    public SluiceException damagedAt(Section section, long point) {
        return new SluiceException("the parameter file %s is damaged: point %d of section %s is not on the curve"
                .formatted(path, point, section));
    }

    /** Refuses a file whose counts are not those of this circuit. */
    public void requireFits(Shape shape) {
        requireFits(shape, Densities.of(shape));
    }

    /** For a caller that already has the densities. */
    public void requireFits(Shape shape, Densities densities) {
        FileLayout wanted = FileLayout.of(shape, densities);
        requireCount("inputs", layout.inputs(), wanted.inputs());
        for (Section section : Section.values()) {
            requireCount("points in section " + section, count(section), wanted.count(section));
        }
    }

    @Override
    public void close() {
        file.close();
    }

    private void requireCount(String what, long found, long wanted) {
        if (found != wanted) {
            throw new SluiceException(
                    "the parameter file %s is for another circuit: it has %d %s, and this one needs %d"
                            .formatted(path, found, what, wanted));
        }
    }

    private FileLayout readLayout() {
        long inputs = readCount(VerifyingKey.INPUT_COUNT);
        if (inputs == 0 || inputs > VerifyingKey.MOST_INPUTS) {
            throw new SluiceException(path + " is not a parameter file: it claims " + inputs + " inputs");
        }
        List<Long> counts = new ArrayList<>();
        while (counts.size() < Section.values().length) {
            counts.add(readCount(new FileLayout(inputs, counts).bytes()));
        }
        FileLayout found = new FileLayout(inputs, List.copyOf(counts));
        long size = file.size();
        if (size != found.bytes()) {
            throw new SluiceException("the parameter file %s is %s: it has %d bytes, and its counts call for %d"
                    .formatted(path, size < found.bytes() ? "truncated" : "too long", size, found.bytes()));
        }
        return found;
    }

    private long readCount(long position) {
        return Integer.toUnsignedLong(
                ByteBuffer.wrap(file.read(position, Integer.BYTES)).getInt());
    }
}
