package sluice.telemetry.model;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sluice.cluster.NodeInfo;
import sluice.telemetry.flow.Flow;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/** A dashboard's knowledge of the cluster: each node's latest report, and a bounded past. Any thread may read it. */
public final class ClusterModel {
    /** A node that has missed this many milliseconds of reports is unreachable. */
    public static final long SILENCE = 6_000;

    private static final long LEFT_SHOWN_MILLIS = 60_000;
    private static final long LOST_SHOWN_MILLIS = 24 * 3_600_000;
    private static final int MOST_ABSENT = 500;

    private record Heard(NodeReport report, Probe probe, long at) {}

    private final String name;
    private final Supplier<List<NodeInfo>> members;
    private final LongSupplier clock;
    private final long startedAt;
    private final Map<String, Heard> heard = new ConcurrentSkipListMap<>();
    /** The processes that were seen to leave. A device's is known to by its parent, which may be forgotten first. */
    private Set<String> left = Set.of();

    private final Flow flow = new Flow();
    private final History history = new History();
    private final Timelines timelines = new Timelines();
    private volatile Snapshot snapshot;

    /** @param clock milliseconds since 1970 */
    public ClusterModel(String name, Supplier<List<NodeInfo>> members, LongSupplier clock) {
        this.name = name;
        this.members = members;
        this.clock = clock;
        this.startedAt = clock.getAsLong();
        this.snapshot = Snapshot.of(startedAt, List.of());
    }

    public void accept(NodeReport report, Probe probe) {
        heard.put(report.name(), new Heard(report, probe, clock.getAsLong()));
        report.parties().devices().forEach(device -> timelines.add(device, report.at()));
    }

    /** Takes the next snapshot. One thread calls this, each second. */
    public void sample() {
        long now = clock.getAsLong();
        Set<String> unreachable = members.get().stream()
                .filter(member -> member.state() == NodeInfo.State.UNREACHABLE)
                .map(NodeInfo::name)
                .collect(Collectors.toSet());
        List<NodeState> nodes = heard.values().stream()
                .map(node -> sight(node, unreachable.contains(node.report.name()), now))
                .toList();
        left = nodes.stream()
                .filter(node -> node.state() == NodeState.State.LEFT)
                .map(node -> node.report().process())
                .collect(Collectors.toSet());
        forgetOld(nodes);
        snapshot = Snapshot.of(
                now,
                nodes.stream().filter(node -> heard.containsKey(node.name())).toList());
        flow.add(snapshot);
        history.add(snapshot);
        timelines.prune(now);
    }

    /** That of the node that serves this dashboard. */
    public String name() {
        return name;
    }

    public long uptimeMillis() {
        return clock.getAsLong() - startedAt;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public Flow.View flow() {
        return flow.view();
    }

    public History history() {
        return history;
    }

    public Timelines timelines() {
        return timelines;
    }

    private NodeState sight(Heard node, boolean unreachable, long now) {
        String own = node.report.name();
        Optional<NodeReport> parent = Optional.ofNullable(
                        heard.get(own.substring(0, Math.max(0, own.lastIndexOf('/')))))
                .map(Heard::report);
        Host.Child supervision = parent.stream()
                .flatMap(report -> report.children().stream())
                .filter(child -> child.name().equals(own))
                .findFirst()
                .orElse(null);
        boolean stopping = left.contains(node.report.process())
                || node.report.life() == Host.Life.STOPPING
                || parent.filter(report -> report.life() == Host.Life.STOPPING).isPresent();
        long silent = now - node.at;
        NodeState.State state = switch (node.report.life()) {
            case STARTING -> NodeState.State.STARTING;
            case READY -> NodeState.State.UP;
            case CUT_OFF -> NodeState.State.CUT_OFF;
            case STOPPING -> NodeState.State.STOPPING;
        };
        if (unreachable || silent > SILENCE) {
            state = stopping ? NodeState.State.LEFT : NodeState.State.UNREACHABLE;
        }
        return new NodeState(node.report, node.probe, state, silent, supervision);
    }

    private void forgetOld(List<NodeState> nodes) {
        List<NodeState> absent = nodes.stream()
                .filter(node -> !node.answering())
                .sorted(Comparator.comparingLong(NodeState::silentMillis))
                .toList();
        for (int i = 0; i < absent.size(); i++) {
            NodeState node = absent.get(i);
            long shown = node.state() == NodeState.State.LEFT ? LEFT_SHOWN_MILLIS : LOST_SHOWN_MILLIS;
            if (i >= MOST_ABSENT || node.silentMillis() > shown) {
                heard.remove(node.name());
            }
        }
    }
}
