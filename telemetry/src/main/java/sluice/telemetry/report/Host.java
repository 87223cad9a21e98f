package sluice.telemetry.report;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.actors.vitals.Failure;
import sluice.cluster.NodeInfo;

/** What the process around a telemetry agent knows of itself. Any thread may call it. */
public interface Host {
    enum Life {
        STARTING,
        READY,
        /** Warm, and out of touch with its cluster. */
        CUT_OFF,
        STOPPING
    }

    /**
     * A device's process, as the node that supervises it knows it.
     *
     * @param restarting from an order to restart it until its new process is ready
     */
    record Child(
            String name,
            int restarts,
            boolean restarting,
            @Nullable Failure lastFailure) {
        public Child(String name, int restarts, @Nullable Failure lastFailure) {
            this(name, restarts, false, lastFailure);
        }
    }

    /** The node that supervises a device's process: {@code box1} for {@code box1/gpu0}. Empty for any other. */
    static String parentOf(String node) {
        return node.substring(0, Math.max(0, node.lastIndexOf('/')));
    }

    Life life();

    Optional<Instant> certificateExpiry();

    /** Empty if the process is on its own. */
    List<NodeInfo> members();

    List<Child> children();

    /** Ends the process of one of the {@link #children}, so that it is started again. False if it is not running. */
    boolean restart(String child);
}
