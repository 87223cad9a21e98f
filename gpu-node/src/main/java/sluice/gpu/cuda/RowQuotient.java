package sluice.gpu.cuda;

import java.math.BigInteger;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.ntt.Ntt;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.prover.Checkpoint.Phase;

/**
 * A scalar for each row, for prepared parameters: four transforms, and zero wherever a row's two sides are.
 *
 * <p>Write Dv for the values of x·v'(x) on the domain. Differentiating a·b = c + (x^n - 1)·h gives n·h = a·Db + b·Da - Dc
 * there. The last term is linear in the witness, and so is the Db that a shifted row leaves out. Both have been folded
 * into section l.
 */
final class RowQuotient implements DeviceQuotient {
    private final DeviceShape rows;
    private final Ntt ntt;
    private final Fr factor;

    RowQuotient(DeviceShape rows, Ntt ntt, int logDomain) {
        this.rows = rows;
        this.ntt = ntt;
        // The scalars come out n / (2^32 R) times too large, and the bases lack 1 / n^2.
        this.factor = Fr.of(BigInteger.ONE.shiftLeft(32 + 256))
                .multiply(Fr.of(1L << logDomain).pow(3).inverse());
    }

    @Override
    public void compute(long scalars, long bitmap, long first, long second, Slices slices) {
        Runnable rowSlice = () -> slices.next(Phase.ROWS);
        rows.evaluate(scalars, bitmap, first, second, rowSlice);
        for (long vector : new long[] {first, second}) {
            ntt.differentiate(vector, () -> slices.next(Phase.TRANSFORMS));
        }
        rows.evaluateCrossProducts(scalars, bitmap, first, second, rowSlice);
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
