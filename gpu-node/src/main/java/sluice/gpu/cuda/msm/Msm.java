package sluice.gpu.cuda.msm;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Subset;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;

/**
 * A multi-scalar multiplication by Pippenger's method. All windows' buckets are open at once, so each chunk of bases is
 * needed only once, which is what lets them be streamed.
 */
public final class Msm {
    private final Gpu gpu;
    private final BaseSet set;
    private final Windows windows;
    private final int passKeys;
    private final long subset;
    private final long bias;
    private final long keys;
    private final Buckets buckets;
    private final @Nullable Twins twins;

    /** @param mergesTwins whether to look for equal scalars, which must then lie in natural order */
    public Msm(
            Gpu gpu,
            Region tables,
            Region scratch,
            BaseSet set,
            Windows windows,
            Granularity sizes,
            boolean mergesTwins) {
        this.gpu = gpu;
        this.set = set;
        this.windows = windows;
        int largest = Math.max(1, set.largestChunk());
        this.passKeys = largest * Math.clamp(sizes.passKeys() / largest, 1, windows.count());
        this.subset = set.variables().table(tables);
        this.bias = tables.table(Fr.BYTES, table -> windows.bias().write(table, 0));
        this.keys = scratch.take(windows.keyBytes(set));
        this.twins = mergesTwins ? new Twins(gpu, tables, scratch, set) : null;
        int keysOfTwins = twins == null ? 0 : windows.count() * twins.chunk().bases();
        this.buckets = new Buckets(gpu, scratch, set.curve(), windows.buckets(), passKeys, keysOfTwins);
    }

    /**
     * Returns when the card has done its part; the host's last millisecond runs beside the card's next work.
     *
     * @param scalars plain values, one for each variable
     * @param reversedBits 0 if they are in natural order, or else how many bits of their indexes are reversed
     */
    public CompletableFuture<Point> sum(Bases bases, long scalars, int reversedBits, Runnable beforeEachSlice) {
        buckets.clear();
        bases.forEachChunk(set, (chunk, address) -> {
            long groups = twins == null ? 0 : twins.find(scalars, subset, chunk);
            makeKeys(scalars, reversedBits, subset, chunk, groups);
            add(address, chunk.bases(), beforeEachSlice);
            if (twins != null) {
                long merged = twins.merge(address, chunk.bases());
                makeKeys(twins.scalars(), 0, twins.subset(), twins.chunk(), 0);
                buckets.addFew(merged, twins.chunk().bases(), keys, windows.count());
            }
        });
        beforeEachSlice.run();
        buckets.fold(0, windows.wide(), windows.width());
        buckets.fold(windows.firstBucket(windows.wide()), windows.count() - windows.wide(), windows.width() - 1);
        byte[] folded = buckets.folded();
        return CompletableFuture.supplyAsync(() -> Buckets.weigh(set.curve(), folded, windows.exponents()));
    }

    private void makeKeys(long scalars, int reversedBits, long variables, Subset.Chunk chunk, long groups) {
        gpu.launch(
                Gpu.Lane.SORT,
                "digit_keys",
                chunk.variables(),
                scalars,
                reversedBits,
                variables,
                chunk.firstVariable(),
                chunk.variables(),
                chunk.bases(),
                bias,
                windows.width(),
                windows.wide(),
                groups,
                keys);
    }

    private void add(long points, int count, Runnable beforeEachSlice) {
        int windowsPerPass = Math.min(windows.count(), passKeys / Math.max(1, count));
        for (int from = 0; from < windows.count(); from += windowsPerPass) {
            beforeEachSlice.run();
            int to = Math.min(windows.count(), from + windowsPerPass);
            long rows = keys + (long) from * count * Integer.BYTES;
            int first = windows.firstBucket(from);
            buckets.add(points, count, rows, to - from, first, windows.firstBucket(to) - first);
        }
    }
}
