package sluice.telemetry.report;

import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.telemetry.jobs.Workload;

/**
 * The cluster at one moment. The parties are those of the nodes that answer.
 *
 * @param nodes in order of name
 */
public record Snapshot(long at, List<NodeState> nodes, NodeReport.Parties parties, List<Workload> digests) {
    public static Snapshot of(long at, List<NodeState> nodes) {
        List<NodeReport> reports = nodes.stream()
                .filter(NodeState::answering)
                .map(NodeState::report)
                .toList();
        return new Snapshot(
                at,
                nodes,
                NodeReport.Parties.of(reports.stream()
                        .flatMap(report -> report.parties().all())
                        .toList()),
                reports.stream()
                        .flatMap(report -> Stream.ofNullable(report.jobs()))
                        .toList());
    }

    /** A gateway's own CPU prover is a reserve for WinningPoSt, and no part of the cluster's capacity. */
    public static boolean hedge(GpuStatus device) {
        return device.offer().hedge();
    }

    public Optional<NodeState> node(String name) {
        return nodes.stream().filter(node -> node.name().equals(name)).findFirst();
    }

    /** Those that have not left, whether or not they answer. */
    public List<NodeState> present() {
        return nodes.stream()
                .filter(node -> node.state() != NodeState.State.LEFT)
                .toList();
    }

    /** Those present that have ever reported jobs. */
    public List<NodeState> gateways() {
        return present().stream().filter(node -> node.report().jobs() != null).toList();
    }

    /** A deposed one may still answer for a moment. */
    public Optional<CoordinatorStatus> coordinator() {
        return parties.coordinators().stream()
                .reduce((one, other) -> other.epoch().after(one.epoch()) ? other : one);
    }

    public int waitingPartitions() {
        return coordinator().stream()
                .flatMap(coordinator -> coordinator.waiting().values().stream())
                .mapToInt(Integer::intValue)
                .sum();
    }

    public int jobs(ToIntFunction<Workload> count) {
        return digests.stream().mapToInt(count).sum();
    }
}
