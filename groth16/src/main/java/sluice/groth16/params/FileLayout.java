package sluice.groth16.params;

import java.util.List;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/**
 * Where a parameter file keeps what: the verifying key, then each section as a big-endian 32-bit count and its points.
 *
 * @param counts the points of each section, in the file's order
 */
record FileLayout(long inputs, List<Long> counts) {
    private static final List<Section> SECTIONS = List.of(Section.values());

    /** The layout of the file that belongs to a circuit. */
    static FileLayout of(Shape shape, Densities densities) {
        long h = (1L << shape.logDomain()) - 1;
        long b = densities.countB();
        return new FileLayout(shape.inputs(), List.of(h, (long) shape.aux(), densities.countA(), b, b));
    }

    long count(Section section) {
        return counts.get(SECTIONS.indexOf(section));
    }

    long offsetOf(Section section, long point) {
        return endOfSections(SECTIONS.indexOf(section)) + Integer.BYTES + point * section.pointBytes();
    }

    long bytes() {
        return endOfSections(counts.size());
    }

    private long endOfSections(int sections) {
        long end = VerifyingKey.size(inputs);
        for (int i = 0; i < sections; i++) {
            end += Integer.BYTES + counts.get(i) * SECTIONS.get(i).pointBytes();
        }
        return end;
    }
}
