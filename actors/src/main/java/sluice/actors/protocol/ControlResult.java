package sluice.actors.protocol;

/**
 * A worker's answer to an operator.
 *
 * @param error why it was not done, or empty
 * @param changed false if it was so already
 * @param millis how long a preload took
 * @param bytes the host and device memory that an eviction freed
 */
public record ControlResult(String worker, String error, boolean changed, long millis, long bytes) implements Wire {
    public static ControlResult done(String worker, boolean changed) {
        return new ControlResult(worker, "", changed, 0, 0);
    }

    public static ControlResult refused(String worker, String error) {
        return new ControlResult(worker, error, false, 0, 0);
    }
}
