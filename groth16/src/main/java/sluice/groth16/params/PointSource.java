package sluice.groth16.params;

import java.lang.foreign.MemorySegment;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile.Section;

/** Where a prover reads its bases. Any thread may use it. */
public interface PointSource {
    /** Fills the target with whole points, as the file holds them and unchecked. */
    void read(Section section, long firstPoint, MemorySegment target);

    /** Text that is the same, in any process of this machine, only while the section is. */
    String version(Section section);

    /** The error for a point that turned out not to be on its curve. */
    SluiceException damagedAt(Section section, long point);
}
