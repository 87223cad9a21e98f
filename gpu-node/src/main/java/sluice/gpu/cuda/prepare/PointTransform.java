package sluice.gpu.cuda.prepare;

import static sluice.gpu.cuda.prepare.PointTile.POINT_BYTES;
import static sluice.gpu.cuda.prepare.PointTile.slice;

import java.lang.foreign.MemorySegment;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.ntt.Roots;
import sluice.groth16.Loops;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;

/**
 * Fourier transforms over G1, by point_transform.cuh. The vector stays encoded on the host and passes through the card
 * twice, a tile at a time, so any card will do.
 */
final class PointTransform {
    private static final int GRAIN = 1 << 16;

    private final Gpu gpu;
    private final PointTile tile;
    private final Domain domain;
    private final Roots roots;
    private final long factor;
    private final long shifts;

    /** A tile holds more than the square root of the domain's size, and no more than the domain. */
    PointTransform(Gpu gpu, Region tables, Region scratch, PointTile tile, int logSize, Granularity sizes) {
        this.gpu = gpu;
        this.tile = tile;
        this.domain = new Domain(logSize);
        this.roots = Roots.of(tables, logSize, sizes);
        this.factor = scratch.take(Fr.BYTES);
        this.shifts = scratch.take(tile.size());
    }

    static int logTile(int logSize, Granularity sizes) {
        return Math.min(logSize, Math.max(sizes.logTilePoints(), logSize / 2 + 2));
    }

    /** How often a transform calls back: once for each layer of each tile. */
    long steps() {
        return (long) domain.log() << (domain.log() - tile.logSize());
    }

    /** Point i becomes the sum over k of point k times the domain's root to the power sign·i·k. */
    void transform(MemorySegment vector, int sign, Loops loops, Runnable afterEachStep) {
        reverse(vector, loops);
        int low = tile.logSize() - (domain.log() - tile.logSize()) % 2;
        for (long first = 0; first < domain.size(); first += tile.size()) {
            new Visit(slice(vector, first, tile.size()), 0, 0, 0).layers(0, low, sign, afterEachStep);
        }
        int logRun = tile.logSize() - (domain.log() - low);
        for (int column = 0; low < domain.log() && column < 1 << low; column += 1 << logRun) {
            new Visit(vector, logRun, low, column).layers(logRun, tile.logSize(), sign, afterEachStep);
        }
    }

    /** Multiplies point k by k and a factor. */
    void weigh(MemorySegment vector, Fr by) {
        try (Resources call = new Resources(gpu)) {
            MemorySegment host = call.hostMemory(Fr.BYTES);
            by.writeMontgomery(host, 0);
            gpu.upload(Gpu.Lane.COMPUTE, factor, host);
        }
        for (long first = 0; first < domain.size(); first += tile.size()) {
            Visit visit = new Visit(slice(vector, first, tile.size()), 0, 0, 0);
            visit.arrive();
            gpu.launch("weigh_points", tile.size(), tile.points(), tile.size(), first, factor);
            visit.leave();
        }
    }

    /** Multiplies each point by its row's shift. */
    void shift(MemorySegment vector, byte[] by) {
        try (Resources call = new Resources(gpu)) {
            MemorySegment host = call.hostMemory(tile.size());
            for (int first = 0; first < domain.size(); first += tile.size()) {
                Visit visit = new Visit(slice(vector, first, tile.size()), 0, 0, 0);
                visit.arrive();
                MemorySegment.copy(MemorySegment.ofArray(by), first, host, 0, tile.size());
                gpu.upload(Gpu.Lane.COMPUTE, shifts, host);
                gpu.launch("shift_points", tile.size(), tile.points(), tile.size(), shifts);
                visit.leave();
            }
        }
    }

    private void reverse(MemorySegment vector, Loops loops) {
        loops.forRanges(domain.size(), GRAIN, (from, to) -> {
            MemorySegment spare = MemorySegment.ofArray(new byte[POINT_BYTES]);
            for (long i = from; i < to; i++) {
                long other = domain.reverse(i);
                if (i < other) {
                    spare.copyFrom(slice(vector, i, 1));
                    slice(vector, i, 1).copyFrom(slice(vector, other, 1));
                    slice(vector, other, 1).copyFrom(spare);
                }
            }
        });
    }

    /** One tile's stay on the card: runs of 2^logRun points that lie 2^logStride apart, from a column on. */
    private final class Visit {
        private final MemorySegment vector;
        private final int logRun;
        private final int logStride;
        private final int column;
        private final int logCopy;

        Visit(MemorySegment vector, int logRun, int logStride, int column) {
            this.vector = vector;
            this.logRun = logRun;
            this.logStride = logStride;
            this.column = column;
            this.logCopy = logRun == logStride ? tile.logSize() : logRun;
        }

        /** Layers go in pairs. An odd one out is the very first, which has no twiddles. */
        void layers(int fromGap, int toGap, int sign, Runnable afterEach) {
            arrive();
            for (int gap = fromGap; gap < toGap; gap++) {
                if ((toGap - gap) % 2 == 0) {
                    twiddle(gap, sign);
                } else if (gap > fromGap) {
                    gpu.launch("turn_points", tile.size() / 4, tile.points(), tile.logSize(), gap - 1, sign);
                }
                gpu.launch("butterfly_points", tile.size() / 2, tile.points(), tile.logSize(), gap);
                afterEach.run();
            }
            leave();
        }

        void arrive() {
            for (int at = 0; at < tile.size(); at += 1 << logCopy) {
                tile.upload(at, runAt(at));
            }
            tile.decode(tile.size());
        }

        void leave() {
            tile.encode(tile.points(), tile.size());
            for (int at = 0; at < tile.size(); at += 1 << logCopy) {
                tile.download(at, runAt(at));
            }
        }

        private void twiddle(int gap, int sign) {
            gpu.launch(
                    "twiddle_points",
                    tile.size() / 4 * 3L,
                    tile.points(),
                    tile.logSize(),
                    gap,
                    logRun,
                    logStride,
                    column,
                    sign,
                    roots.address(),
                    domain.log(),
                    roots.logFine());
        }

        private MemorySegment runAt(int at) {
            return slice(vector, ((long) at >> logRun << logStride) + column, 1L << logCopy);
        }
    }
}
