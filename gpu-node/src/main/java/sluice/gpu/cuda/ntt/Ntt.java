package sluice.gpu.cuda.ntt;

import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;

/** The transforms of ntt.cuh over one domain of size n, with psi the root of unity of order 2n. */
public final class Ntt {
    /** As in ntt.cuh. */
    static final int LOG_TILE = 10;

    /** A tile holds at least two lines, so that it reads 64 bytes at a time. */
    private static final int MOST_LOG_LENGTH = LOG_TILE - 1;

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
        this.passes = Math.ceilDiv(logSize, MOST_LOG_LENGTH);
        this.roots = Roots.of(tables, logSize, sizes);
    }

    /** From values in natural order to n times the coefficients, in bit-reversed order. */
    public void inverse(long vector, Coset coset, Runnable beforeEachPass) {
        inverse(vector, coset, false, beforeEachPass);
    }

    /** From the values of v(x) to those of x·v'(x), times n / 2^32. */
    public void differentiate(long vector, Runnable beforeEachPass) {
        inverse(vector, Coset.NONE, true, beforeEachPass);
        forward(vector, beforeEachPass);
    }

    /** From coefficients in bit-reversed order to values in natural order. */
    public void forward(long vector, Runnable beforeEachPass) {
        for (int pass = 0; pass < passes; pass++) {
            beforeEachPass.run();
            launch("ntt_forward", vector, pass, Coset.NONE, false);
        }
    }

    private void inverse(long vector, Coset coset, boolean differentiates, Runnable beforeEachPass) {
        for (int pass = passes - 1; pass >= 0; pass--) {
            beforeEachPass.run();
            launch("ntt_inverse", vector, pass, coset, differentiates && pass == 0);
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
