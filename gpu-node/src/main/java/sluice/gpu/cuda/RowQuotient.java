package sluice.gpu.cuda;

import static sluice.gpu.cuda.DeviceShape.NONE;

import sluice.gpu.cuda.DeviceShape.Output;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.ntt.Ntt;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;

/**
 * A scalar for each row, for prepared parameters: four transforms, and zero wherever a row's two sides equal its shifts.
 *
 * <p>Write Dv for the values of x·v'(x) on the domain. Differentiating a·b = c + (x^n - 1)·h gives n·h = a·Db + b·Da - Dc
 * there. The last term is linear in the witness, and so is what is left out when a and b are taken less their shifts.
 * All that has been folded into section l.
 */
final class RowQuotient implements DeviceQuotient {
    private final Gpu gpu;
    private final DeviceShape rows;
    private final Ntt ntt;
    private final Fr factor;

    RowQuotient(Gpu gpu, DeviceShape rows, Ntt ntt, int logDomain) {
        this.gpu = gpu;
        this.rows = rows;
        this.ntt = ntt;
        // The scalars come out n / 2^64 times too large, and the bases lack 1 / n^2.
        this.factor =
                Fr.of(1L << 32).square().multiply(Fr.of(1L << logDomain).pow(3).inverse());
    }

    @Override
    public void compute(Workspace workspace, long bitmap, Slices slices, Runnable pass) {
        long first = workspace.first();
        long second = workspace.second();
        if (first != second) {
            crossProducts(workspace, bitmap, first, second, slices, pass);
            return;
        }
        crossProducts(workspace, bitmap, second, NONE, slices, pass);
        workspace.setSecondAside(slices);
        crossProducts(workspace, bitmap, NONE, first, slices, pass);
        workspace.combine(first, slices, (x, y, sum, count) -> gpu.launch("add_vectors", count, x, y, sum, count));
    }

    /** Leaves b·Da, a·Db or their sum in the first of the vectors that it is given. */
    private void crossProducts(Workspace workspace, long bitmap, long a, long b, Slices slices, Runnable pass) {
        rows.evaluate(workspace, bitmap, Output.VALUES, a, b, slices);
        for (long vector : new long[] {a, b}) {
            if (vector != NONE) {
                ntt.differentiate(vector, pass);
            }
        }
        rows.evaluate(workspace, bitmap, Output.CROSS_PRODUCT, a, b, slices);
    }

    @Override
    public int reversedBits() {
        return 0;
    }

    @Override
    public Point term(Point sum) {
        return sum.multiply(factor);
    }
}
