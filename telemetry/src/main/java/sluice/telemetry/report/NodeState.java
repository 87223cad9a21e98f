package sluice.telemetry.report;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Resident;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;

/**
 * A node as a dashboard last knew it.
 *
 * @param silentMillis since its last report
 * @param supervision what its parent says of it, if it is a device's process
 */
public record NodeState(
        NodeReport report, Probe probe, State state, long silentMillis, Host.@Nullable Child supervision) {
    public enum State {
        STARTING,
        UP,
        /** It reports, and is out of touch with its cluster. */
        CUT_OFF,
        STOPPING,
        /** Silent, and it did not say that it would be. */
        UNREACHABLE,
        LEFT
    }

    public String name() {
        return report.name();
    }

    public boolean answering() {
        return state != State.UNREACHABLE && state != State.LEFT;
    }

    public long parameterBytes() {
        return report.parties().devices().stream()
                .flatMap(device -> device.resident().stream())
                .mapToLong(Resident::hostBytes)
                .sum();
    }

    public long slotBytes() {
        NodeReport.Parties parties = report.parties();
        return parties.devices().stream().mapToLong(GpuStatus::slotBytes).sum()
                + parties.synths().stream().mapToLong(SynthStatus::slotBytes).sum();
    }

    /** The most that parameters and witnesses may take. */
    public long budgetBytes() {
        return slotBytes()
                + report.parties().devices().stream()
                        .mapToLong(GpuStatus::hostBudget)
                        .sum();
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
