package sluice.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import sluice.gpu.cuda.driver.Futures;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.DeviceHeap;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Residency;
import sluice.gpu.cuda.msm.Msm;
import sluice.gpu.cuda.msm.Windows;
import sluice.gpu.cuda.ntt.Ntt;
import sluice.gpu.cuda.prepare.CudaGeneratorMultiplier;
import sluice.groth16.curve.Curve;
import sluice.groth16.field.Fr;

/** Times the prover's own transforms and sums on random data. Each figure is the median of five runs after a first. */
public final class KernelBench {
    private static final int RUNS = 5;
    private static final int ROUNDS = 4096;

    /** What a base of h costs, on average over a PoRep's rows. */
    private static final int PRODUCTS_FOR_A_BASE = 80;

    /** Larger sums repeat these bases, at different addresses. */
    private static final int MOST_DISTINCT_BASES = 1 << 22;

    private final Gpu gpu;
    private final DeviceHeap heap;
    private final Granularity sizes;

    KernelBench(Gpu gpu, DeviceHeap heap, Granularity sizes) {
        this.gpu = gpu;
        this.heap = heap;
        this.sizes = sizes;
    }

    /** Multiplications of coordinates a second, in a bare loop. */
    public double fpRate() {
        return rate("fp_rate", ROUNDS);
    }

    /** Multiplications of scalars a second, in a bare loop. */
    public double frRate() {
        return rate("fr_rate", ROUNDS);
    }

    /** Whether a base of h takes longer to reach the card than to be added. It takes no more than the room. */
    boolean isBusSlow(long room) {
        long probeBytes = Math.min(room, sizes.chunkBytes() / 12);
        gpu.bind();
        double secondsToAdd = PRODUCTS_FOR_A_BASE / rate("fp_rate", ROUNDS / 32);
        try (Resources owner = new Resources(gpu)) {
            MemorySegment host = owner.pinnedMemory(probeBytes);
            long target = heap.allocate(owner, probeBytes);
            double seconds = seconds(() -> gpu.upload(Gpu.Lane.COMPUTE, target, host));
            return seconds / probeBytes * Curve.G1.pointBytes() > secondsToAdd;
        }
    }

    /** The seconds for one transform of 2^logSize elements: half of an inverse and a forward one. */
    public double nttSeconds(int logSize) {
        try (Resources owner = new Resources(gpu)) {
            Ntt ntt = Region.layOut(gpu, heap, owner, Slices.NONE, (tables, _) -> new Ntt(gpu, tables, logSize, sizes));
            long vector = randomVector(owner, 1 << logSize);
            return 0.5 * seconds(() -> ntt.enterCoset(vector, Slices.NONE));
        }
    }

    /** The seconds for a G1 sum of 2^logSize multiples, with as many bases on the card as fit. */
    public double msmSeconds(int logSize) {
        int size = 1 << logSize;
        SectionPlan section = SectionPlan.quotient(size, sizes.chunkBytes());
        BaseSet set = section.scalars();
        try (Resources owner = new Resources(gpu)) {
            MemorySegment points = randomPoints(owner, Math.min(size, MOST_DISTINCT_BASES));
            Windows windows = Windows.cheapest(set, new Workspace.Room(0, (long) size * Fr.BYTES).bytes());
            Msm sum = Region.layOut(
                    gpu,
                    heap,
                    owner,
                    Slices.NONE,
                    (tables, scratch) -> new Msm(gpu, tables, scratch, set, windows, sizes, false));
            BaseLoader loader = Region.layOut(
                    gpu, heap, owner, Slices.NONE, (_, scratch) -> new BaseLoader(gpu, scratch, sizes, size));
            long scalars = randomVector(owner, size);
            long room = heap.figures().budget() - heap.figures().used() - DeviceHeap.PAGE;
            Bases bases = new Bases(
                    gpu,
                    heap,
                    owner,
                    Residency.within(List.of(set), room),
                    _ -> UUID.randomUUID().toString(),
                    Slices.NONE);
            BaseLoader.Source repeated = (first, target) ->
                    target.copyFrom(points.asSlice(set.bytes(first) % points.byteSize(), target.byteSize()));
            if (loader.load(section, repeated, false, bases, Slices.NONE).isPresent()) {
                throw new IllegalStateException("the card made a point that is not on the curve");
            }
            return seconds(() -> Futures.join(sum.sum(bases, scalars, logSize, Slices.NONE)));
        }
    }

    private double rate(String kernel, int rounds) {
        int threads = gpu.residentThreads(kernel);
        try (Resources owner = new Resources(gpu)) {
            long values = heap.allocate(owner, (long) threads * Curve.G1.compressedBytes());
            gpu.fill(Gpu.Lane.COMPUTE, values, (long) threads * Curve.G1.compressedBytes(), 0x13);
            return 2.0 * rounds * threads / seconds(() -> gpu.launch(kernel, threads, values, rounds));
        }
    }

    private double seconds(Runnable work) {
        return DoubleStream.generate(() -> {
                    long start = System.nanoTime();
                    work.run();
                    gpu.finish(Gpu.Lane.COMPUTE);
                    return (System.nanoTime() - start) / 1e9;
                })
                .limit(1 + RUNS)
                .skip(1)
                .sorted()
                .toArray()[RUNS / 2];
    }

    private long randomVector(Resources owner, int size) {
        long vector = heap.allocate(owner, (long) size * Fr.BYTES);
        try (Resources host = new Resources(gpu)) {
            gpu.upload(Gpu.Lane.COMPUTE, vector, randomScalars(host, size, 1));
        }
        return vector;
    }

    private MemorySegment randomPoints(Resources owner, int count) {
        MemorySegment points = owner.hostMemory((long) count * Curve.G1.pointBytes());
        try (CudaGeneratorMultiplier multiplier = new CudaGeneratorMultiplier(gpu, heap, sizes)) {
            multiplier.multiplyG1(randomScalars(owner, count, 2), points);
        }
        return points;
    }

    /** As good as uniform: the top limb is drawn below the modulus's. */
    private static MemorySegment randomScalars(Resources owner, int count, long seed) {
        MemorySegment scalars = owner.hostMemory((long) count * Fr.BYTES);
        long top = Fr.MODULUS.shiftRight(3 * Long.SIZE).longValue();
        LongStream.range(0, count).parallel().forEach(i -> {
            SplittableRandom random = new SplittableRandom(seed << Integer.SIZE | i);
            for (int limb = 0; limb < 4; limb++) {
                scalars.setAtIndex(JAVA_LONG, 4 * i + limb, limb < 3 ? random.nextLong() : random.nextLong(top));
            }
        });
        return scalars;
    }
}
