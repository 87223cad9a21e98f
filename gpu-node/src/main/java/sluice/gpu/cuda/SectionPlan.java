package sluice.gpu.cuda;

import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Subset;
import sluice.groth16.params.ParameterFile.Section;

/**
 * How one section of a parameter file is split as it loads: into the bases of full field elements, which need
 * Pippenger's method, and those of bits, which are only added.
 *
 * @param scalarPoints which of the section's points go to {@code scalars}
 * @param scalars selects among a witness's scalars, or the quotient's
 * @param bits selects among the aux variables
 */
record SectionPlan(Section section, Subset scalarPoints, BaseSet scalars, BaseSet bits) {
    static SectionPlan quotient(int points, long chunkBytes) {
        Subset all = Subset.all(points);
        return of(Section.H, all, all, Subset.all(0), chunkBytes);
    }

    /** For a section that has a point for each of some inputs, and then for each of some aux variables. */
    static SectionPlan witness(Section section, Subset scalarAux, Subset inputs, Subset aux, long chunkBytes) {
        return of(
                section,
                scalarAux.among(aux, Subset.all(inputs.members())),
                aux.among(scalarAux, inputs),
                aux.without(scalarAux),
                chunkBytes);
    }

    SectionPlan cut(long chunkBytes) {
        return of(section, scalarPoints, scalars.variables(), bits.variables(), chunkBytes);
    }

    private static SectionPlan of(Section section, Subset points, Subset scalars, Subset bits, long chunk) {
        return new SectionPlan(
                section,
                points,
                new BaseSet(section.curve(), scalars, chunk),
                new BaseSet(section.curve(), bits, chunk));
    }
}
