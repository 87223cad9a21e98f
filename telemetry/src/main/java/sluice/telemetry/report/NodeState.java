package sluice.telemetry.report;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Resident;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.cluster.NodeInfo;
import sluice.cluster.child.ChildStatus;

/**
 * A node as the cluster model last knew it.
 *
 * @param silentMillis since its last report
 * @param supervision what its parent says of it, if it is a device's process
 * @param member null if it is on its own, or no longer in the cluster
 */
public record NodeState(
        NodeReport report,
        Probe probe,
        State state,
        long silentMillis,
        @Nullable ChildStatus supervision,
        @Nullable NodeInfo member) {
    public enum State {
        STARTING,
        UP,
        /** It reports, and is out of touch with its cluster. */
        CUT_OFF,
        STOPPING,
        /** A device's process that was told to restart, until the new one reports. */
        RESTARTING,
        /** Silent, and it did not say that it would be. */
        UNREACHABLE,
        LEFT
    }

    public String name() {
        return report.name();
    }

    public boolean answering() {
        return state != State.UNREACHABLE && state != State.LEFT && state != State.RESTARTING;
    }

    public long parameterBytes() {
        return report.statuses().devices().stream()
                .flatMap(device -> device.resident().stream())
                .mapToLong(Resident::hostBytes)
                .sum();
    }

    public long slotBytes() {
        NodeReport.Statuses statuses = report.statuses();
        return statuses.devices().stream().mapToLong(GpuStatus::slotBytes).sum()
                + statuses.synths().stream().mapToLong(SynthStatus::slotBytes).sum();
    }

    /** The most that parameters and witnesses may take. */
    public long budgetBytes() {
        NodeReport.Statuses statuses = report.statuses();
        return statuses.devices().stream().mapToLong(GpuStatus::memoryBudget).sum()
                + statuses.synths().stream().mapToLong(SynthStatus::slotBytes).sum();
    }

    public long accountedBytes() {
        return parameterBytes() + slotBytes() + report.memory().runtimeBytes();
    }

    public long unaccountedBytes() {
        return Math.max(0, report.memory().residentBytes() - accountedBytes());
    }

    public Stream<NodeReport.Actor> stuckActors() {
        return report.actors().stream().filter(actor -> actor.state() == NodeReport.Actor.State.STUCK);
    }
}
