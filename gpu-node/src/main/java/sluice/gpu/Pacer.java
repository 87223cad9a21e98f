package sluice.gpu;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import sluice.groth16.prover.Checkpoint;

/** What happens between the slices of a device's work: it is timed, WinningPoSt runs, and it may be told to stop. */
record Pacer(DeviceThread thread, Timeline.Stopwatch watch, BooleanSupplier abandon, BooleanSupplier giveWay)
        implements Checkpoint {
    @Override
    public void before(Phase phase) {
        watch.before(phase, thread::betweenSlices);
        if (abandon.getAsBoolean()) {
            throw new CancellationException();
        }
    }

    @Override
    public boolean wantsMore() {
        return !giveWay.getAsBoolean();
    }
}
