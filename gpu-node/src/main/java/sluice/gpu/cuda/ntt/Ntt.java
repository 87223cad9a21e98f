package sluice.gpu.cuda.ntt;

import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;

/** The transforms of ntt.cuh over one domain of size n, with psi the root of unity of order 2n. */
public final class Ntt {
    /** As in ntt.cuh: a tile holds at least two lines, so that it reads 64 bytes at a time. */
    private static final int LOG_TILE = Roots.MOST_LOG_LENGTH + 1;

    private final Gpu gpu;
    private final int logSize;
    private final int passes;
    private final Roots roots;

    /** The power of psi^k by which an inverse transform multiplies coefficient k. */
    public enum Coset {
        LEAVE(-1),
        NONE(0),
        ENTER(1);

        private final int power;

        Coset(int power) {
            this.power = power;
        }
    }

    public Ntt(Gpu gpu, Region tables, int logSize, Granularity sizes) {
        this.gpu = gpu;
        this.logSize = logSize;
        this.passes = Math.ceilDiv(logSize, Roots.MOST_LOG_LENGTH);
        this.roots = Roots.of(tables, logSize, sizes);
    }

    /** From values in natural order to n times the coefficients, in bit-reversed order. */
    public void inverse(long vector, Coset coset, Runnable beforeEachPass) {
        for (int pass = passes - 1; pass >= 0; pass--) {
            beforeEachPass.run();
            launch("ntt_inverse", vector, pass, coset, false);
        }
    }

    /** From the values of v(x) to those of v(psi·x), times n. */
    public void enterCoset(long vector, Runnable beforeEachPass) {
        thereAndBack(vector, Coset.ENTER, false, beforeEachPass);
    }

    /** From the values of v(x) to those of x·v'(x), times n / 2^32. */
    public void differentiate(long vector, Runnable beforeEachPass) {
        thereAndBack(vector, Coset.NONE, true, beforeEachPass);
    }

    /** An inverse transform and a forward one. */
    private void thereAndBack(long vector, Coset coset, boolean differentiates, Runnable beforeEachPass) {
        for (int step = 1 - passes; step < passes; step++) {
            beforeEachPass.run();
            String kernel = step < 0 ? "ntt_inverse" : step == 0 ? "ntt_turn" : "ntt_forward";
            launch(kernel, vector, Math.abs(step), coset, differentiates);
        }
    }

    private void launch(String kernel, long vector, int pass, Coset coset, boolean differentiates) {
        int logStride = logSize * pass / passes;
        int logLength = logSize * (pass + 1) / passes - logStride;
        long threads = (long) Gpu.BLOCK << Math.max(0, logSize - LOG_TILE);
        gpu.launch(
                kernel,
                threads,
                vector,
                logSize,
                roots.address(),
                roots.logFine(),
                logLength,
                logStride,
                coset.power,
                differentiates ? 1 : 0);
    }
}
