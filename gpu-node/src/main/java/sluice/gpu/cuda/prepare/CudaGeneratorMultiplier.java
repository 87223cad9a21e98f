package sluice.gpu.cuda.prepare;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.DeviceHeap;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.msm.GroupKernels;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.params.GeneratorMultiplier;

/** Multiples of the generators on a card, by fixed_base.cuh. */
public final class CudaGeneratorMultiplier implements GeneratorMultiplier {
    /** The host makes the tables: 22 windows of 4,096 points, which fit the L2 cache. */
    private static final int WIDTH = 12;

    private static final int WINDOWS = Math.ceilDiv(Fr.BITS, WIDTH);

    private final Gpu gpu;
    private final DeviceHeap heap;
    private final int piecePoints;
    private final Resources resources;
    private final Map<Curve, Workspace> workspaces = new EnumMap<>(Curve.class);

    private record Workspace(long table, long scalars, long multiples, long encoded) {}

    public CudaGeneratorMultiplier(Gpu gpu, DeviceHeap heap, Granularity sizes) {
        this.gpu = gpu;
        this.heap = heap;
        this.piecePoints = 4 * sizes.piecePoints();
        this.resources = new Resources(gpu);
    }

    @Override
    public void multiplyG1(MemorySegment scalars, MemorySegment points) {
        multiply(Curve.G1, scalars, points);
    }

    @Override
    public void multiplyG2(MemorySegment scalars, MemorySegment points) {
        multiply(Curve.G2, scalars, points);
    }

    @Override
    public void close() {
        resources.close();
    }

    private void multiply(Curve curve, MemorySegment scalars, MemorySegment points) {
        gpu.bind();
        Workspace at = workspaces.computeIfAbsent(curve, this::prepare);
        long total = scalars.byteSize() / Fr.BYTES;
        for (long first = 0; first < total; first += piecePoints) {
            long count = Math.min(piecePoints, total - first);
            gpu.upload(Gpu.Lane.COMPUTE, at.scalars(), scalars.asSlice(first * Fr.BYTES, count * Fr.BYTES));
            gpu.launch(
                    GroupKernels.of(curve, "multiply_fixed_base"),
                    count,
                    at.table(),
                    WIDTH,
                    at.scalars(),
                    count,
                    at.multiples());
            GroupKernels.encode(gpu, curve, at.multiples(), count, at.encoded());
            gpu.download(points.asSlice(first * curve.pointBytes(), count * curve.pointBytes()), at.encoded());
        }
    }

    private Workspace prepare(Curve curve) {
        return Region.layOut(
                gpu,
                heap,
                resources,
                Slices.NONE,
                (tables, scratch) -> new Workspace(
                        tables.table(((long) WINDOWS << WIDTH) * curve.pointBytes(), table -> writeTable(curve, table)),
                        scratch.take((long) piecePoints * Fr.BYTES),
                        scratch.take(GroupKernels.xyzzBytes(curve, piecePoints)),
                        scratch.take((long) piecePoints * curve.pointBytes())));
    }

    private static void writeTable(Curve curve, MemorySegment table) {
        IntStream.range(0, WINDOWS).parallel().forEach(window -> {
            Point step = Point.generator(curve).multiply(Fr.of(BigInteger.ONE.shiftLeft(window * WIDTH)));
            Point multiple = Point.infinity(curve);
            for (int digit = 1; digit < 1 << WIDTH; digit++) {
                multiple = multiple.add(step);
                multiple.writeDecoded(table, ((long) window << WIDTH | digit) * curve.pointBytes());
            }
        });
    }
}
