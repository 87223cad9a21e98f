package sluice.gpu.cuda;

import static sluice.gpu.cuda.DeviceShape.NONE;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import sluice.gpu.cuda.DeviceShape.Output;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.ntt.Ntt;
import sluice.gpu.cuda.ntt.Ntt.Coset;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;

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
    public void compute(Workspace workspace, long bitmap, Slices slices, Runnable pass) {
        long first = workspace.first();
        long second = workspace.second();
        rows.evaluate(workspace, bitmap, Output.VALUES, second, NONE, slices);
        ntt.enterCoset(second, pass);
        workspace.setSecondAside(slices);
        rows.evaluate(workspace, bitmap, Output.VALUES, NONE, first, slices);
        ntt.enterCoset(first, pass);
        workspace.combine(
                second, slices, (b, a, product, count) -> gpu.launch("multiply_vectors", count, a, b, product, count));
        ntt.inverse(second, Coset.LEAVE, pass);
        workspace.setSecondAside(slices);
        rows.evaluate(workspace, bitmap, Output.PRODUCT, first, NONE, slices);
        ntt.inverse(first, Coset.NONE, pass);
        workspace.combine(
                first,
                slices,
                (c, product, h, count) -> gpu.launch("combine_vectors", count, product, c, h, count, factors));
    }

    @Override
    public int reversedBits() {
        return logDomain;
    }

    @Override
    public Point term(Point sum) {
        return sum;
    }

    /** Each inverse transform left a factor n, three in a·b and one in c, and each product 1/R. */
    private void writeFactors(MemorySegment table) {
        Fr overSize = Fr.of(size).inverse();
        Fr ofC = Fr.of(BigInteger.ONE.shiftLeft(255)).multiply(overSize);
        ofC.multiply(overSize.square()).negate().writeMontgomery(table, 0);
        ofC.writeMontgomery(table, Fr.BYTES);
    }
}
