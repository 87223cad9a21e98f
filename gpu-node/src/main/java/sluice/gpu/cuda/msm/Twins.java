package sluice.gpu.cuda.msm;

import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Subset;
import sluice.groth16.curve.Curve;
import sluice.groth16.field.Fr;

/** The groups of equal scalars in one chunk at a time, by twins.cuh, as a short chunk of their own. */
final class Twins {
    /** A PoRep's witness has fewer groups than this part of its scalars. */
    private static final int BASES_FOR_A_GROUP = 5;

    private final Gpu gpu;
    private final Curve curve;
    private final int mostGroups;
    private final int logSlots;
    private final long everyGroup;
    private final Buckets sums;
    private final long points;
    private final long keys;
    private final long slots;
    private final long marks;
    private final long groupCount;
    private final long scalars;
    private final long endOfZeros;

    Twins(Gpu gpu, Region tables, Region scratch, BaseSet set) {
        int bases = Math.max(1, set.largestChunk());
        this.gpu = gpu;
        this.curve = set.curve();
        this.mostGroups = Math.ceilDiv(bases, BASES_FOR_A_GROUP);
        this.logSlots = Integer.SIZE - Integer.numberOfLeadingZeros(bases + bases / 2);
        this.everyGroup = Subset.all(mostGroups).table(tables);
        this.sums = new Buckets(gpu, scratch, curve, mostGroups, 0, bases);
        this.points = scratch.take(set.bytes(mostGroups));
        this.keys = scratch.take((long) bases * Integer.BYTES);
        this.slots = scratch.take((long) Integer.BYTES << logSlots);
        this.marks = scratch.take((long) bases * Integer.BYTES);
        this.groupCount = scratch.take(Integer.BYTES);
        this.scalars = scratch.take((long) mostGroups * Fr.BYTES);
        this.endOfZeros = scratch.take(0);
    }

    /** Queues the search on the lane for sorts, and returns the address of each base's group or NO_KEY. */
    long find(long chunkScalars, long subset, Subset.Chunk chunk) {
        KeySort.clear(gpu, slots, endOfZeros - slots);
        gpu.launch(
                Gpu.Lane.SORT,
                "find_leaders",
                chunk.variables(),
                chunkScalars,
                subset,
                chunk.firstVariable(),
                chunk.variables(),
                slots,
                logSlots,
                keys,
                marks,
                groupCount,
                mostGroups,
                scalars);
        gpu.launch(Gpu.Lane.SORT, "group_keys", chunk.bases(), keys, chunk.bases(), marks);
        return keys;
    }

    /** Adds up the bases of each group that was found, and returns the address of those sums. */
    long merge(long bases, int baseCount) {
        sums.empty();
        sums.addFew(bases, baseCount, keys, 1);
        GroupKernels.normalize(gpu, curve, sums.addressOf(0), mostGroups, points);
        return points;
    }

    /** The scalar of each group, and zero for the places that have none. */
    long scalars() {
        return scalars;
    }

    /** The table of a subset that has every place. */
    long subset() {
        return everyGroup;
    }

    Subset.Chunk chunk() {
        return new Subset.Chunk(0, mostGroups, 0, mostGroups);
    }
}
