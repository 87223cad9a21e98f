package sluice.gpu.cuda;

import java.util.BitSet;
import java.util.List;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Granularity;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;

/**
 * What follows from a circuit's shape alone: which variables are full field elements, and which have bases.
 *
 * @param prepared whether sections h and l are those of a prepared file
 * @param oneVector whether the card holds only {@link OneVector}
 * @param scalarAux the aux variables that are full field elements
 */
record CircuitPlan(
        Shape shape,
        Granularity sizes,
        boolean prepared,
        boolean oneVector,
        BitSet scalarAux,
        SectionPlan h,
        SectionPlan l,
        SectionPlan a,
        SectionPlan b) {
    static CircuitPlan of(Shape shape, Densities densities, Granularity sizes) {
        BitSet scalarAux = scalarAux(shape);
        long chunk = sizes.chunkBytes();
        return new CircuitPlan(
                shape,
                sizes,
                false,
                false,
                scalarAux,
                SectionPlan.quotient((1 << shape.logDomain()) - 1, chunk),
                SectionPlan.witness(Section.L, shape, scalarAux, new BitSet(), all(shape.aux()), chunk),
                SectionPlan.witness(Section.A, shape, scalarAux, densities.inputsA(), densities.auxA(), chunk),
                SectionPlan.witness(Section.B_G2, shape, scalarAux, densities.inputsB(), densities.auxB(), chunk));
    }

    CircuitPlan asPrepared() {
        long chunk = sizes.chunkBytes();
        return new CircuitPlan(
                shape,
                sizes,
                true,
                oneVector,
                scalarAux,
                SectionPlan.quotient(shape.constraints() + shape.inputs(), chunk),
                SectionPlan.witness(Section.L, shape, scalarAux, all(shape.inputs()), all(shape.aux()), chunk),
                a,
                b);
    }

    /** The plan for small cards, whose chunks are smaller too. */
    CircuitPlan inOneVector() {
        Granularity finer = sizes.withSmallerChunks();
        long chunk = finer.chunkBytes();
        return new CircuitPlan(
                shape, finer, prepared, true, scalarAux, h.cut(chunk), l.cut(chunk), a.cut(chunk), b.cut(chunk));
    }

    long vectorBytes() {
        return (long) Fr.BYTES << shape.logDomain();
    }

    /** The host memory in which a vector is set aside. */
    long asideBytes() {
        return oneVector ? vectorBytes() : 0;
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

    private static BitSet all(int count) {
        BitSet all = new BitSet(count);
        all.set(0, count);
        return all;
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
