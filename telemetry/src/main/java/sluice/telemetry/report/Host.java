package sluice.telemetry.report;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import sluice.cluster.NodeInfo;
import sluice.cluster.child.ChildStatus;
import sluice.gateway.canary.CanaryStatus;

/** What the process around a telemetry agent knows of itself. Any thread may call it. */
public interface Host {
    enum Life {
        STARTING,
        READY,
        /** Warm, and out of touch with its cluster. */
        CUT_OFF,
        STOPPING
    }

    /** The node that supervises a device's process: {@code box1} for {@code box1/gpu0}. Empty for any other. */
    static String parentOf(String node) {
        return node.substring(0, Math.max(0, node.lastIndexOf('/')));
    }

    Life life();

    Optional<Instant> certificateExpiry();

    /** Empty if the process is on its own. */
    List<NodeInfo> members();

    List<ChildStatus> children();

    /** Empty unless it is a gateway that sends canaries. */
    default List<CanaryStatus> canaries() {
        return List.of();
    }

    /** Empty unless it is a gateway. */
    default Optional<ChainReport> chain() {
        return Optional.empty();
    }

    /** Ends the process of one of the {@link #children}, so that it is started again. False if it is not running. */
    boolean restart(String child);
}
