package sluice.gpu.cuda.msm;

import java.util.ArrayList;
import java.util.List;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.Region;

/** Sorts bases by bucket, with the kernels of sort.cuh, on the lane for sorts. */
final class KeySort {
    /** Counters that one thread of the prefix sum takes, as in sort.cuh. */
    private static final int RUN = 16;

    private final Gpu gpu;
    private final long entries;
    /** The counters, then the totals of their runs, and so on up to a single run. */
    private final List<Long> levels = new ArrayList<>();

    KeySort(Gpu gpu, Region scratch, int mostKeys, int mostBuckets) {
        this.gpu = gpu;
        this.entries = scratch.take((long) mostKeys * Integer.BYTES);
        int values = mostKeys == 0 ? 1 : mostBuckets;
        do {
            levels.add(scratch.take(paddedBytes(values)));
            values = Math.ceilDiv(values, RUN);
        } while (values > 1);
    }

    /** Writes zeros to whole runs of counters, in a way that does not hold up the lane for sorts. */
    static void clear(Gpu gpu, long address, long bytes) {
        long runs = bytes / (RUN * Integer.BYTES);
        gpu.launch(Gpu.Lane.SORT, "clear_runs", runs, address, runs);
    }

    /** After a sort: each base's number and sign, bucket by bucket. */
    long entries() {
        return entries;
    }

    /** After a sort: where each bucket's entries end. */
    long ends() {
        return levels.getFirst();
    }

    /** Sorts rows of one key for each base, all of which name buckets in the given range. */
    void sort(long keys, int rows, int bases, int firstBucket, int buckets) {
        int count = rows * bases;
        clear(gpu, ends(), paddedBytes(buckets));
        gpu.launch(Gpu.Lane.SORT, "count_keys", count, keys, count, firstBucket, ends());
        prefixSums(0, buckets);
        gpu.launch(Gpu.Lane.SORT, "scatter_keys", count, keys, count, bases, firstBucket, ends(), entries);
    }

    /** Whatever pads the last run comes after every value that counts, so it may hold anything. */
    private void prefixSums(int level, int values) {
        int runs = Math.ceilDiv(values, RUN);
        long starts = runs > 1 ? levels.get(level + 1) : 0;
        if (runs > 1) {
            gpu.launch(Gpu.Lane.SORT, "total_runs", runs, levels.get(level), runs, starts);
            prefixSums(level + 1, runs);
        }
        gpu.launch(Gpu.Lane.SORT, "prefix_runs", runs, levels.get(level), runs, starts);
    }

    private static long paddedBytes(int values) {
        return (long) Math.ceilDiv(values, RUN) * RUN * Integer.BYTES;
    }
}
