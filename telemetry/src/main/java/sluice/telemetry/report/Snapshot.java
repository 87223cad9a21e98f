package sluice.telemetry.report;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;
import sluice.filecoin.ProofKind;
import sluice.telemetry.jobs.Workload;

/**
 * The cluster at one moment. The statuses and workloads are those of the nodes that answer.
 *
 * @param nodes those that have reported, in order of name
 * @param members empty where one process is on its own, or is cut off
 * @param stale the names of the statuses that may be older than this moment
 */
public record Snapshot(
        long at,
        List<NodeState> nodes,
        List<NodeInfo> members,
        NodeReport.Statuses statuses,
        Set<String> stale,
        List<Workload> workloads) {
    public static Snapshot empty(long at) {
        return of(at, List.of(), List.of(), Set.of());
    }

    /** The nodes named as {@code mute} were asked for a report and gave none. */
    public static Snapshot of(long at, List<NodeState> nodes, List<NodeInfo> members, Set<String> mute) {
        List<NodeReport> reports = nodes.stream()
                .filter(NodeState::answering)
                .map(NodeState::report)
                .toList();
        return new Snapshot(
                at,
                nodes,
                members,
                NodeReport.Statuses.of(reports.stream()
                        .flatMap(report -> report.statuses().all())
                        .toList()),
                reports.stream()
                        .flatMap(report -> mute.contains(report.name())
                                ? report.statuses().all().map(Status::name)
                                : report.stale().stream())
                        .collect(Collectors.toSet()),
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

    /** Members of the cluster of which nothing is known, since they have sent no report. */
    public List<NodeInfo> unheard() {
        Set<String> heard = nodes.stream().map(NodeState::name).collect(Collectors.toSet());
        return members.stream()
                .filter(member -> member.state() != NodeInfo.State.LEAVING && member.state() != NodeInfo.State.DOWN)
                .filter(member -> !heard.contains(member.name()))
                .toList();
    }

    /** Those present that have ever reported jobs. */
    public List<NodeState> gateways() {
        return present().stream().filter(node -> node.report().jobs() != null).toList();
    }

    /** Whether some gateway should be able to prove a circuit. */
    public boolean needs(String circuit) {
        return nodes.stream()
                .flatMap(node -> Stream.ofNullable(node.report().health()))
                .flatMap(health -> health.circuits().stream())
                .anyMatch(one -> one.circuit().equals(circuit));
    }

    /** A deposed one may still answer for a moment. */
    public Optional<CoordinatorStatus> coordinator() {
        return statuses.coordinators().stream()
                .reduce((one, other) -> other.epoch().after(one.epoch()) ? other : one);
    }

    /** The Coordinator knows those at the heads of the queues, but no WinningPoSt. Without one, the gateways tell. */
    public int waitingPartitions() {
        Optional<CoordinatorStatus> coordinator = coordinator();
        return coordinator.stream()
                        .flatMap(one -> one.waiting().values().stream())
                        .mapToInt(Integer::intValue)
                        .sum()
                + workloads.stream()
                        .flatMap(jobs -> jobs.tallies().stream())
                        .filter(tally -> coordinator.isEmpty() || tally.kind() == ProofKind.WINNING_POST)
                        .mapToInt(Workload.Tally::waiting)
                        .sum();
    }

    public int jobs(ToIntFunction<Workload> count) {
        return workloads.stream().mapToInt(count).sum();
    }

    /** The gateways whose jobs are unknown, since they have stopped reporting or never began. */
    public List<String> silentGateways() {
        return Stream.concat(
                        gateways().stream()
                                .filter(gateway -> !gateway.answering())
                                .map(NodeState::name),
                        unheard().stream()
                                .filter(member -> member.roles().contains(NodeRole.GATEWAY))
                                .map(NodeInfo::name))
                .distinct()
                .toList();
    }
}
