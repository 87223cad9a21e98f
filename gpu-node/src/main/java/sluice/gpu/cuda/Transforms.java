package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;

/** The transforms of ntt.cuh over one domain of size n, with psi the root of unity of order 2n. */
final class Transforms {
    /** As in ntt.cuh. */
    private static final int LOG_TILE = 10;

    /** A tile holds at least two lines, so that it reads 64 bytes at a time. */
    private static final int MOST_LOG_LENGTH = LOG_TILE - 1;

    private final Gpu gpu;
    private final int logSize;
    private final int logFine;
    private final int passes;
    private final long roots;

    /** The power of psi^k by which an inverse transform multiplies coefficient k. */
    enum Coset {
        LEAVE(-1),
        NONE(0),
        ENTER(1);

        private final int power;

        Coset(int power) {
            this.power = power;
        }
    }

    Transforms(Gpu gpu, Region tables, int logSize, Sizes sizes) {
        this.gpu = gpu;
        this.logSize = logSize;
        this.logFine = Math.max(0, logSize + 1 - sizes.logCoarseRoots());
        this.passes = Math.ceilDiv(logSize, MOST_LOG_LENGTH);
        long entries = (1L << LOG_TILE) + (1L << (logSize + 1 - logFine)) + (1L << logFine);
        this.roots = tables.table(entries * Fr.BYTES, this::writeRoots);
    }

    /** From values in natural order to n times the coefficients, in bit-reversed order. */
    void inverse(long vector, Coset coset, Runnable beforeEachPass) {
        for (int pass = passes - 1; pass >= 0; pass--) {
            beforeEachPass.run();
            launch("ntt_inverse", vector, pass, coset);
        }
    }

    /** From coefficients in bit-reversed order to values in natural order. */
    void forward(long vector, Runnable beforeEachPass) {
        for (int pass = 0; pass < passes; pass++) {
            beforeEachPass.run();
            launch("ntt_forward", vector, pass, Coset.NONE);
        }
    }

    private void launch(String kernel, long vector, int pass, Coset coset) {
        int logStride = logSize * pass / passes;
        int logLength = logSize * (pass + 1) / passes - logStride;
        long threads = (long) Gpu.BLOCK << Math.max(0, logSize - LOG_TILE);
        gpu.launch(kernel, threads, vector, logSize, roots, logFine, logLength, logStride, coset.power);
    }

    private void writeRoots(MemorySegment table) {
        long at = writePowers(table, 0, root(LOG_TILE), LOG_TILE);
        at = writePowers(table, at, root(logSize + 1 - logFine), logSize + 1 - logFine);
        writePowers(table, at, root(logSize + 1), logFine);
    }

    private static long writePowers(MemorySegment table, long offset, Fr base, int logCount) {
        long end = offset + ((long) Fr.BYTES << logCount);
        Fr power = Fr.ONE;
        for (long at = offset; at < end; at += Fr.BYTES) {
            power.writeMontgomery(table, at);
            power = power.multiply(base);
        }
        return end;
    }

    private static Fr root(int logOrder) {
        return new Domain(logOrder).root();
    }
}
