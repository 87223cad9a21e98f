package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;
import sluice.groth16.prover.Checkpoint.Phase;

/**
 * For small cards. The second vector waits in host memory while the first is computed in its place. Rows read the
 * witness through a window, and its sums read it from the vector's place, once that is free.
 */
final class OneVector implements Workspace {
    private final Gpu gpu;
    private final MemorySegment aside;
    private final long vectorBytes;
    private final long pieceBytes;
    private final long sharedBytes;
    private final long vector;
    private final long shared;
    private final long window;
    private final long piece;
    private MemorySegment scalars = MemorySegment.NULL;

    /** @param aside pinned host memory of the size that the plan asks for */
    OneVector(Gpu gpu, Region scratch, CircuitPlan plan, DeviceShape rows, MemorySegment aside) {
        this.gpu = gpu;
        this.aside = aside;
        this.vectorBytes = plan.vectorBytes();
        this.pieceBytes = Math.min(vectorBytes, plan.sizes().chunkBytes());
        this.sharedBytes = (long) rows.sharedScalars() * Fr.BYTES;
        this.vector =
                scratch.take(Math.max(vectorBytes, plan.shape().fullLayout().bitmapOffset()));
        this.shared = scratch.take(sharedBytes);
        this.window = scratch.take((long) rows.mostOwnScalars() * Fr.BYTES);
        this.piece = scratch.take(pieceBytes);
    }

    /** At 2^27 that is enough for a window or two more than the best. */
    @Override
    public Room roomForQuotientSum() {
        return new Room(shared, vectorBytes / 8 * 3);
    }

    @Override
    public Room roomForWitnessSums() {
        return roomForQuotientSum();
    }

    @Override
    public void start(MemorySegment witnessScalars, Slices slices) {
        scalars = witnessScalars;
        slices.upload(shared, scalars.asSlice(0, sharedBytes));
    }

    @Override
    public long roomToSolve() {
        return vector;
    }

    @Override
    public void startSolved(Slices slices) {
        MemorySegment solved = aside.asSlice(vectorBytes);
        download(solved, slices, Phase.UPLOAD);
        start(solved, slices);
    }

    @Override
    public long sharedScalars() {
        return shared;
    }

    @Override
    public long ownScalars(int first, int count) {
        gpu.upload(Gpu.Lane.COMPUTE, window, scalars.asSlice((long) first * Fr.BYTES, (long) count * Fr.BYTES));
        return window - (long) first * Fr.BYTES;
    }

    @Override
    public long allScalars(Slices slices) {
        slices.upload(vector, scalars);
        return vector;
    }

    @Override
    public long first() {
        return vector;
    }

    @Override
    public long second() {
        return vector;
    }

    @Override
    public void setSecondAside(Slices slices) {
        download(aside.asSlice(0, vectorBytes), slices, Phase.TRANSFORMS);
    }

    @Override
    public void combine(long result, Slices slices, Piecewise body) {
        for (long at = 0; at < vectorBytes; at += pieceBytes) {
            slices.next(Phase.TRANSFORMS);
            MemorySegment second = aside.asSlice(at, Math.min(pieceBytes, vectorBytes - at));
            gpu.upload(Gpu.Lane.COMPUTE, piece, second);
            body.run(vector + at, piece, result + at, (int) (second.byteSize() / Fr.BYTES));
        }
    }

    private void download(MemorySegment target, Slices slices, Phase phase) {
        for (long at = 0; at < target.byteSize(); at += pieceBytes) {
            slices.next(phase);
            gpu.download(target.asSlice(at, Math.min(pieceBytes, target.byteSize() - at)), vector + at);
        }
    }
}
