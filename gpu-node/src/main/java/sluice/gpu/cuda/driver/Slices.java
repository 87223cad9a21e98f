package sluice.gpu.cuda.driver;

import sluice.groth16.prover.Checkpoint;

/**
 * Cuts a computation into slices of some milliseconds. The card always has one queued, so it never idles, and never
 * more than two, so urgent work and cancelling wait no longer than that.
 */
public final class Slices {
    /** What runs between the slices of work that nothing interrupts. */
    public static final Runnable NONE = () -> {};

    private final Checkpoint checkpoint;
    private Gpu.Marker older;
    private Gpu.Marker newer;

    public Slices(Resources owner, Checkpoint checkpoint) {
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
}
