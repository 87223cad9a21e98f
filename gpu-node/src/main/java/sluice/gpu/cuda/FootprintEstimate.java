package sluice.gpu.cuda;

import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import sluice.actors.model.WorkClass;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.prover.Backend.Footprint;

/**
 * What a {@link MemoryPlan} will take, from the counts in a parameter file, for a process that has no open card and no
 * recorded shape. For the circuits of 32 and 64 GiB sectors it errs towards need, which MemoryPlanTest holds it to.
 *
 * @param solvedBytes the scalars that a card solves for
 */
public record FootprintEstimate(long baseBytes, long vectorBytes, long solvedBytes) {
    public static final FootprintEstimate NONE = new FootprintEstimate(0, 0, 0);

    public static FootprintEstimate of(ToLongFunction<Section> counts, WorkClass work) {
        return new FootprintEstimate(
                Stream.of(Section.H, Section.L, Section.A, Section.B_G2)
                        .mapToLong(section -> counts.applyAsLong(section) * section.pointBytes())
                        .sum(),
                Fr.BYTES * (counts.applyAsLong(Section.H) + 1),
                work == WorkClass.WINDOW ? Fr.BYTES * counts.applyAsLong(Section.L) : 0);
    }

    /** A third vector stands for the tables, the witness and the buffers for streaming. */
    public Footprint footprint() {
        long least = 3 * vectorBytes / 2;
        long resident = baseBytes + 3 * vectorBytes + solvedBytes;
        return new Footprint(least, resident, resident - least, 0);
    }

    /**
     * The host memory that no other card can share, when the circuit may take so much of its own. The margin is narrower
     * than the footprint's, so that a 12 GB card counts as holding both of PoRep's vectors, and a 16 GB one WindowPoSt's.
     */
    public long asideBytes(long deviceBytes) {
        return deviceBytes < 21 * vectorBytes / 8 + solvedBytes ? vectorBytes + solvedBytes : 0;
    }
}
