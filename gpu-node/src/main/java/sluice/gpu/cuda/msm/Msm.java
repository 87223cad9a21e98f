package sluice.gpu.cuda.msm;

import java.util.concurrent.CompletableFuture;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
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
    private final int windowsPerPass;
    private final long subset;
    private final long bias;
    private final long keys;
    private final Buckets buckets;

    public Msm(Gpu gpu, Region tables, Region scratch, BaseSet set, Windows windows, Granularity sizes) {
        this.gpu = gpu;
        this.set = set;
        this.windows = windows;
        this.windowsPerPass = Math.clamp(sizes.passKeys() / Math.max(1, set.largestChunk()), 1, windows.count());
        this.subset = set.variables().table(tables);
        this.bias = tables.table(Fr.BYTES, table -> windows.bias().write(table, 0));
        this.keys = scratch.take(windows.keyBytes(set));
        this.buckets = new Buckets(gpu, scratch, set.curve(), windows.buckets(), windowsPerPass * set.largestChunk());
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
            gpu.launch(
                    Gpu.Lane.SORT,
                    "digit_keys",
                    chunk.variables(),
                    scalars,
                    reversedBits,
                    subset,
                    chunk.firstVariable(),
                    chunk.variables(),
                    chunk.bases(),
                    bias,
                    windows.width(),
                    windows.wide(),
                    keys);
            for (int from = 0; from < windows.count(); from += windowsPerPass) {
                beforeEachSlice.run();
                int to = Math.min(windows.count(), from + windowsPerPass);
                long rows = keys + (long) from * chunk.bases() * Integer.BYTES;
                int first = windows.firstBucket(from);
                buckets.add(address, chunk.bases(), rows, to - from, first, windows.firstBucket(to) - first);
            }
        });
        beforeEachSlice.run();
        buckets.fold(0, windows.wide(), windows.width());
        buckets.fold(windows.firstBucket(windows.wide()), windows.count() - windows.wide(), windows.width() - 1);
        byte[] folded = buckets.folded();
        return CompletableFuture.supplyAsync(() -> Buckets.weigh(set.curve(), folded, windows.exponents()));
    }
}
