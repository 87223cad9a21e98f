package sluice.synth;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import sluice.actors.model.WorkClass;

/** Makes witnesses wait at their checkpoints while one of a more urgent class is being computed. */
final class RightOfWay {
    /** How soon a waiting thread notices that its own work has been cancelled. */
    private static final long POLL_MILLIS = 50;

    private final int[] running = new int[WorkClass.values().length];

    synchronized void enter(WorkClass work) {
        running[work.ordinal()]++;
    }

    synchronized void leave(WorkClass work) {
        running[work.ordinal()]--;
        notifyAll();
    }

    /** @throws CancellationException if the work is cancelled, or the thread interrupted */
    synchronized void checkpoint(WorkClass work, BooleanSupplier cancelled) {
        while (!cancelled.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            if (Arrays.stream(running, 0, work.ordinal()).sum() == 0) {
                return;
            }
            try {
                wait(POLL_MILLIS);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
        throw new CancellationException();
    }
}
