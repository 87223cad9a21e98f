package sluice.gpu.cuda.msm;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Subset;
import sluice.groth16.curve.Point;

/**
 * The sums of the bases whose variable is a 1 bit, for several witnesses in one pass. A base is added once, to the bucket
 * that its bits in all the witnesses name, and a witness's sum is that of the buckets with its bit.
 */
public final class BitMsm {
    public static final int MOST_WITNESSES = 10;

    private static final int MOST_LOG_BUCKETS = 17;

    private final Gpu gpu;
    private final BaseSet set;
    private final int logBuckets;
    private final long subset;
    private final long keys;
    private final Buckets buckets;

    public BitMsm(Gpu gpu, Region tables, Region scratch, BaseSet set) {
        this.gpu = gpu;
        this.set = set;
        int logChunk = Integer.SIZE - Integer.numberOfLeadingZeros(set.largestChunk());
        this.logBuckets = Math.clamp(logChunk - 6L, MOST_WITNESSES, MOST_LOG_BUCKETS);
        this.subset = set.variables().table(tables);
        this.keys = scratch.take((long) set.largestChunk() * Integer.BYTES);
        this.buckets = new Buckets(gpu, scratch, set.curve(), 1 << logBuckets, set.largestChunk(), 0);
    }

    /** The witnesses' bitmaps, which lie one after the other on the card. */
    public record Bitmaps(long address, long bytesEach, int witnesses) {}

    public BaseSet set() {
        return set;
    }

    /** Its scratch must then be left alone until it has finished. */
    public void start() {
        buckets.clear();
    }

    public void add(Bitmaps bitmaps, Subset.Chunk chunk, long bases) {
        gpu.launch(
                Gpu.Lane.SORT,
                "pattern_keys",
                chunk.variables(),
                bitmaps.address(),
                bitmaps.bytesEach() / Integer.BYTES,
                bitmaps.witnesses(),
                subset,
                chunk.firstVariable(),
                chunk.variables(),
                logBuckets,
                keys);
        buckets.add(bases, chunk.bases(), keys, 1, 0, 1 << logBuckets);
    }

    /** Waits for the card, and returns each witness's sum. */
    public List<Point> finish(int witnesses) {
        buckets.fold(0, 1, logBuckets);
        byte[] folded = buckets.folded();
        int size = set.curve().jacobianBytes();
        return IntStream.rangeClosed(1, witnesses)
                .mapToObj(place -> Arrays.copyOfRange(folded, place * size, (place + 1) * size))
                .map(point -> Buckets.weigh(set.curve(), point, new int[] {0}))
                .toList();
    }
}
