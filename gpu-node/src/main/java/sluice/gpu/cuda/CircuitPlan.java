package sluice.gpu.cuda;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Subset;
import sluice.groth16.field.Fr;
import sluice.groth16.params.Elimination;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.params.Shifts;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;

/**
 * What follows from a circuit's shape alone: which variables are full field elements, and which have bases.
 *
 * @param shifts those of the prepared file, if the bases are such a file's
 * @param oneVector whether the card holds only {@link OneVector}
 * @param scalarAux the aux variables that are full field elements
 */
record CircuitPlan(
        RowPlan rows,
        Densities densities,
        Granularity sizes,
        Optional<Shifts> shifts,
        boolean oneVector,
        Subset scalarAux,
        SectionPlan h,
        SectionPlan l,
        SectionPlan a,
        SectionPlan b) {
    static CircuitPlan of(Shape shape, Densities densities, Granularity sizes) {
        BitSet wide = scalarAux(shape);
        var scalarAux = new Subset(wide, shape.aux());
        long chunk = sizes.chunkBytes();
        var noInputs = new Subset(new BitSet(), shape.inputs());
        return new CircuitPlan(
                RowPlan.of(shape, wide),
                densities,
                sizes,
                Optional.empty(),
                false,
                scalarAux,
                SectionPlan.quotient((1 << shape.logDomain()) - 1, chunk),
                SectionPlan.witness(Section.L, scalarAux, noInputs, Subset.all(shape.aux()), chunk),
                SectionPlan.witness(
                        Section.A,
                        scalarAux,
                        Subset.all(shape.inputs()),
                        new Subset(densities.auxA(), shape.aux()),
                        chunk),
                SectionPlan.witness(
                        Section.B_G2,
                        scalarAux,
                        new Subset(densities.inputsB(), shape.inputs()),
                        new Subset(densities.auxB(), shape.aux()),
                        chunk));
    }

    CircuitPlan asPrepared(Shifts ofFile, Elimination elimination) {
        long chunk = sizes.chunkBytes();
        Shape shape = shape();
        Subset inputs = Subset.all(shape.inputs());
        var gone = new Subset(elimination.eliminated(), shape.aux());
        return new CircuitPlan(
                rows,
                densities,
                sizes,
                Optional.of(ofFile),
                oneVector,
                scalarAux,
                SectionPlan.quotient(shape.constraints() + shape.inputs(), chunk),
                SectionPlan.witness(
                        Section.L, scalarAux, inputs, Subset.all(shape.aux()).without(gone), chunk),
                elimination.isEmpty()
                        ? a
                        : SectionPlan.witness(
                                Section.A,
                                scalarAux,
                                inputs,
                                new Subset(densities.auxA(), shape.aux()).without(gone),
                                chunk),
                b);
    }

    /** The plan for small cards, whose chunks are smaller too. */
    CircuitPlan inOneVector() {
        Granularity finer = sizes.withSmallerChunks();
        long chunk = finer.chunkBytes();
        return new CircuitPlan(
                rows,
                densities,
                finer,
                shifts,
                true,
                scalarAux,
                h.cut(chunk),
                l.cut(chunk),
                a.cut(chunk),
                b.cut(chunk));
    }

    Shape shape() {
        return rows.shape();
    }

    boolean prepared() {
        return shifts.isPresent();
    }

    long vectorBytes() {
        return (long) Fr.BYTES << shape().logDomain();
    }

    /** The host memory in which a vector is set aside, and after it the scalars that the card has solved for. */
    long asideBytes() {
        long solved = shape().solver().isPresent() ? shape().fullLayout().bitmapOffset() : 0;
        return oneVector ? vectorBytes() + solved : 0;
    }

    List<SectionPlan> sections() {
        return List.of(h, l, a, b);
    }

    /**
     * Every set, the one that gains most from staying on the card first. A base of a bit costs at most one addition, so
     * streaming it always takes time, but only once for a batch. The bases of h cross for every partition, and their
     * additions hide that unless the bus is slow.
     */
    List<BaseSet> byClaimToResidency(boolean slowBus) {
        return slowBus
                ? List.of(l.scalars(), a.scalars(), b.scalars(), h.scalars(), l.bits(), a.bits(), b.bits(), h.bits())
                : List.of(l.scalars(), a.scalars(), b.scalars(), l.bits(), a.bits(), b.bits(), h.scalars(), h.bits());
    }

    private static BitSet scalarAux(Shape shape) {
        BitSet all = new BitSet(shape.aux());
        for (Placement placement : shape.placements()) {
            BitSet own = placement.template().scalarAux();
            for (int from = own.nextSetBit(0); from >= 0; ) {
                int to = own.nextClearBit(from);
                all.set(placement.firstAux() + from, placement.firstAux() + to);
                from = own.nextSetBit(to);
            }
        }
        return all;
    }
}
