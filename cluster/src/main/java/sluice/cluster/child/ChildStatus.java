package sluice.cluster.child;

import org.jspecify.annotations.Nullable;
import sluice.actors.vitals.Failure;

/**
 * A child process, as the node that supervises it knows it.
 *
 * @param restarts after deaths: one that was ordered does not count
 * @param restarting from an order to restart it until its new process is ready
 */
public record ChildStatus(
        String name,
        int restarts,
        boolean restarting,
        @Nullable Failure lastFailure) {
    ChildStatus restarting(boolean now) {
        return new ChildStatus(name, restarts, now, lastFailure);
    }

    ChildStatus died(String reason) {
        return new ChildStatus(name, restarts + 1, false, Failure.now(reason));
    }
}
