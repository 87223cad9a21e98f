package sluice.gpu.cuda.msm;

import java.util.List;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.curve.PowerSum;
import sluice.groth16.prover.DeviceFaultException;

/** The buckets of one sum, and the kernels of buckets.cuh that fill and fold them. */
public final class Buckets {
    /** Spills that one thread merges, as in buckets.cuh. */
    private static final int MERGE_FAN = 8;

    /** A fold leaves a point for each bit of a scalar. */
    private static final int MOST_SUMS = 255;

    private final Gpu gpu;
    private final Curve curve;
    private final int count;
    private final int threads;
    private final List<KeySort> sorts;
    private final KeySort sortOfFew;
    private final long buckets;
    private final long spills;
    private final long sums;
    private final long firstBuckets;
    private int passes;
    private int sumCount;

    /** @param mostKeys and {@code fewKeys} are the limits of {@link #add} and {@link #addFew}; either may be 0 */
    public Buckets(Gpu gpu, Region scratch, Curve curve, int count, int mostKeys, int fewKeys) {
        this.gpu = gpu;
        this.curve = curve;
        this.count = count;
        // One full wave: all threads have the same work, so a second could only add a ragged end.
        this.threads = gpu.residentThreads(GroupKernels.of(curve, "fill_buckets"));
        this.sorts = List.of(new KeySort(gpu, scratch, mostKeys, count), new KeySort(gpu, scratch, mostKeys, count));
        this.sortOfFew = new KeySort(gpu, scratch, fewKeys, count);
        this.buckets = scratch.take(GroupKernels.xyzzBytes(curve, count));
        this.spills = scratch.take(GroupKernels.xyzzBytes(curve, threads));
        this.firstBuckets = scratch.take((long) threads * Integer.BYTES);
        this.sums = scratch.take((long) MOST_SUMS * curve.jacobianBytes());
    }

    /** The sum of some folded points, point i times 2^exponents[i]. It runs on the host. */
    static Point weigh(Curve curve, byte[] folded, int[] exponents) {
        return PowerSum.of(curve, folded, exponents)
                .orElseThrow(() -> new DeviceFaultException("the card computed a point that is not on the curve"));
    }

    /** Starts a sum. From here on, the lane for sorts may read what was computed before, and write keys. */
    public void clear() {
        gpu.order(Gpu.Lane.COMPUTE, Gpu.Lane.SORT);
        empty();
    }

    /** Starts a sum whose keys are made from nothing that the compute lane may still be writing. */
    void empty() {
        gpu.fill(Gpu.Lane.COMPUTE, buckets, GroupKernels.xyzzBytes(curve, count), 0);
        sumCount = 0;
    }

    /** Adds each base to the bucket that its key names, once for each row of keys. They name a range of buckets. */
    public void add(long bases, int baseCount, long keys, int rows, int firstBucket, int bucketCount) {
        KeySort sort = sorts.get(passes++ & 1);
        sort.sort(keys, rows, baseCount, firstBucket, bucketCount);
        // The next sort reuses the buffers of the previous additions, so it waits for them, and runs beside these.
        gpu.order(Gpu.Lane.COMPUTE, Gpu.Lane.SORT);
        fill(sort, bases, firstBucket, bucketCount);
    }

    /**
     * As {@link #add} into all the buckets, for a pass too short to hide the next sort, which may therefore overtake it.
     * An {@code add} or {@link #clear}, of any buckets, must come between two of these.
     */
    void addFew(long bases, int baseCount, long keys, int rows) {
        sortOfFew.sort(keys, rows, baseCount, 0, count);
        fill(sortOfFew, bases, 0, count);
    }

    private void fill(KeySort sort, long bases, int firstBucket, int bucketCount) {
        gpu.order(Gpu.Lane.SORT, Gpu.Lane.COMPUTE);
        long range = addressOf(firstBucket);
        gpu.launch(
                GroupKernels.of(curve, "fill_buckets"),
                threads,
                bases,
                sort.entries(),
                sort.ends(),
                bucketCount,
                range,
                spills,
                firstBuckets);
        for (int stride = 1; stride < threads; stride *= MERGE_FAN) {
            gpu.launch(
                    GroupKernels.of(curve, "merge_spills"),
                    threads,
                    sort.ends(),
                    bucketCount,
                    stride,
                    range,
                    spills,
                    firstBuckets);
        }
    }

    /**
     * Folds windows of 2^logBuckets that lie end to end. Each adds 1 + logBuckets points to {@link #folded}: the sum of
     * all its buckets, then for each bit from the lowest the sum of the buckets whose number has that bit.
     */
    void fold(int firstBucket, int windows, int logBuckets) {
        if (windows == 0) {
            return;
        }
        long range = addressOf(firstBucket);
        for (int bit = logBuckets - 1; bit >= 0; bit--) {
            long additions = ((long) windows * (logBuckets - bit)) << bit;
            gpu.launch(GroupKernels.of(curve, "fold_buckets"), additions, range, windows, logBuckets, bit);
        }
        int points = windows * (logBuckets + 1);
        long target = sums + (long) sumCount * curve.jacobianBytes();
        gpu.launch(GroupKernels.of(curve, "gather_folded"), points, range, windows, logBuckets, target);
        sumCount += points;
    }

    /** Waits for the card, and returns the Jacobian points of the folds since the buckets were cleared. */
    byte[] folded() {
        return gpu.download(sums, sumCount * curve.jacobianBytes());
    }

    public long addressOf(int bucket) {
        return buckets + GroupKernels.xyzzBytes(curve, bucket);
    }
}
