package sluice.gpu.cuda.driver;

import java.lang.foreign.MemorySegment;
import sluice.groth16.prover.Checkpoint;

/**
 * Cuts a computation into slices of some milliseconds. The card always has one queued, so it never idles, and never
 * more than two, so urgent work and cancelling wait no longer than that.
 */
public final class Slices {
    /** What runs between the slices of work that nothing interrupts. */
    public static final Runnable NONE = () -> {};

    private static final long UPLOAD_BYTES = 256 << 20;

    private final Gpu gpu;
    private final Checkpoint checkpoint;
    private Gpu.Marker older;
    private Gpu.Marker newer;

    public Slices(Gpu gpu, Resources owner, Checkpoint checkpoint) {
        this.gpu = gpu;
        this.checkpoint = checkpoint;
        this.older = owner.marker();
        this.newer = owner.marker();
    }

    /** Ends the slice that has just been queued, and waits for the one before it. */
    public void next(Checkpoint.Phase phase) {
        Gpu.Marker previous = newer;
        newer = older;
        older = previous;
        newer.place(Gpu.Lane.COMPUTE);
        older.await();
        checkpoint.before(phase);
    }

    /** Copies to the card in slices of their own. */
    public void upload(long target, MemorySegment source) {
        for (long at = 0; at < source.byteSize(); at += UPLOAD_BYTES) {
            next(Checkpoint.Phase.UPLOAD);
            gpu.upload(
                    Gpu.Lane.COMPUTE, target + at, source.asSlice(at, Math.min(UPLOAD_BYTES, source.byteSize() - at)));
        }
    }
}
