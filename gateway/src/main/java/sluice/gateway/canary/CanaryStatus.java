package sluice.gateway.canary;

import org.jspecify.annotations.Nullable;

/**
 * What one circuit's canaries have found.
 *
 * @param reason why the last one failed, or why none has ended in time; otherwise empty
 * @param passedMillisAgo null if none has passed since the gateway started
 * @param costMillis the device's time that the last one took, with any load that it caused
 * @param nextInMillis 0 while one runs or waits for its turn
 */
public record CanaryStatus(
        String circuit,
        State state,
        String reason,
        @Nullable Long passedMillisAgo,
        long costMillis,
        long nextInMillis) {
    public enum State {
        /** The first has yet to end. */
        WAITING,
        PASSED,
        FAILED,
        /** None has ended for so long that the last pass says nothing of now. */
        OVERDUE
    }
}
