package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.ntt.Ntt;
import sluice.gpu.cuda.ntt.Ntt.Coset;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.prover.Checkpoint.Phase;

/**
 * The coefficients of h = (a·b - c) / (x^n - 1), in six transforms and two vectors.
 *
 * <p>Write a·b as low + x^n·high. On the domain x^n is 1, so c is low + high, and h is high. On the coset of psi x^n is
 * -1, so the product there gives low - high. Half the difference of the two is h.
 */
final class CosetQuotient implements DeviceQuotient {
    private final Gpu gpu;
    private final int logDomain;
    private final int size;
    private final DeviceShape rows;
    private final Ntt ntt;
    private final long factors;

    CosetQuotient(Gpu gpu, Region tables, DeviceShape rows, Ntt ntt, int logDomain) {
        this.gpu = gpu;
        this.logDomain = logDomain;
        this.size = 1 << logDomain;
        this.rows = rows;
        this.ntt = ntt;
        this.factors = tables.table(2 * Fr.BYTES, this::writeFactors);
    }

    @Override
    public void compute(long scalars, long bitmap, long first, long second, Slices slices) {
        Runnable rowSlice = () -> slices.next(Phase.ROWS);
        Runnable transformSlice = () -> slices.next(Phase.TRANSFORMS);
        rows.evaluate(scalars, bitmap, first, second, rowSlice);
        for (long vector : new long[] {first, second}) {
            ntt.inverse(vector, Coset.ENTER, transformSlice);
            ntt.forward(vector, transformSlice);
        }
        gpu.launch("multiply_vectors", size, first, second, size);
        ntt.inverse(first, Coset.LEAVE, transformSlice);
        rows.evaluateProducts(scalars, bitmap, second, rowSlice);
        ntt.inverse(second, Coset.NONE, transformSlice);
        gpu.launch("combine_vectors", size, first, second, size, factors);
    }

    @Override
    public int reversedBits() {
        return logDomain;
    }

    @Override
    public Point term(Point sum) {
        return sum;
    }

    /** Each inverse transform left a factor n, three in the first vector and one in the second, and each product 1/R. */
    private void writeFactors(MemorySegment table) {
        Fr overSize = Fr.of(size).inverse();
        Fr ofSecond = Fr.of(BigInteger.ONE.shiftLeft(255)).multiply(overSize);
        ofSecond.multiply(overSize.square()).negate().writeMontgomery(table, 0);
        ofSecond.writeMontgomery(table, Fr.BYTES);
    }
}
