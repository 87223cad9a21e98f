package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Shape;

/** The witness and both vectors stay on the card. The sums reuse the vectors. */
final class TwoVectors implements Workspace {
    private final int logDomain;
    private final long scalars;
    private final long first;
    private final long second;

    TwoVectors(Region scratch, Shape shape) {
        this.logDomain = shape.logDomain();
        this.scalars = scratch.take(shape.fullLayout().bitmapOffset());
        this.first = scratch.take((long) Fr.BYTES << logDomain);
        this.second = scratch.take((long) Fr.BYTES << logDomain);
    }

    @Override
    public Room roomForQuotientSum() {
        return new Room(second, second - first);
    }

    @Override
    public Room roomForWitnessSums() {
        return new Room(first, 2 * (second - first));
    }

    @Override
    public void start(MemorySegment witnessScalars, Slices slices) {
        slices.upload(scalars, witnessScalars);
    }

    @Override
    public long roomToSolve() {
        return scalars;
    }

    @Override
    public void startSolved(Slices slices) {}

    @Override
    public long sharedScalars() {
        return scalars;
    }

    @Override
    public long ownScalars(int firstScalar, int count) {
        return scalars;
    }

    @Override
    public long allScalars(Slices slices) {
        return scalars;
    }

    @Override
    public long first() {
        return first;
    }

    @Override
    public long second() {
        return second;
    }

    @Override
    public void setSecondAside(Slices slices) {}

    @Override
    public void combine(long result, Slices slices, Piecewise body) {
        body.run(first, second, result, 1 << logDomain);
    }
}
