package sluice.telemetry.model;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.cluster.NodeInfo;
import sluice.cluster.child.ChildStatus;
import sluice.telemetry.flow.Flow;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/**
 * All that one node knows of its cluster: each node's latest report, and a bounded past. Every status, metric and alert
 * is drawn from it. Any thread may read it.
 */
public final class ClusterModel {
    /** A node that has missed this many milliseconds of reports is unreachable. */
    public static final long SILENCE = 6_000;

    private static final long RESTART_MILLIS = 120_000;
    private static final long LEFT_SHOWN_MILLIS = 60_000;
    private static final long LOST_SHOWN_MILLIS = 24 * 3_600_000;
    private static final int MOST_ABSENT = 500;

    private record Heard(NodeReport report, Probe probe, long at) {
        /** A report that was asked for can overtake one that was sent before it. */
        Heard later(Heard other) {
            boolean overtaken =
                    other.report.process().equals(report.process()) && other.report.sequence() < report.sequence();
            return overtaken ? this : other;
        }
    }

    /** When a supervisor last said that it was restarting a child, and how often the child had died by then. */
    private record Restart(long at, int deaths) {}

    private final String name;
    private final Supplier<List<NodeInfo>> members;
    private final LongSupplier clock;
    private final long startedAt;
    private final Map<String, Heard> heard = new ConcurrentSkipListMap<>();
    private final Map<String, Restart> restarts = new ConcurrentHashMap<>();
    private final Flow flow = new Flow();
    private final History history = new History();
    private final Timelines timelines = new Timelines();
    /** The processes that were seen to leave. A device's is known to by its parent, which may be forgotten first. */
    private volatile Set<String> left = Set.of();

    private volatile Snapshot snapshot;
    private CompletableFuture<Snapshot> lastRound;
    private boolean roundBegun = true;

    /** The clock gives milliseconds since 1970. */
    public ClusterModel(String name, Supplier<List<NodeInfo>> members, LongSupplier clock) {
        this.name = name;
        this.members = members;
        this.clock = clock;
        this.startedAt = clock.getAsLong();
        this.snapshot = Snapshot.empty(startedAt);
        this.lastRound = CompletableFuture.completedFuture(snapshot);
    }

    public void accept(NodeReport report, Probe probe) {
        long now = clock.getAsLong();
        report.children().stream()
                .filter(ChildStatus::restarting)
                .forEach(child -> restarts.put(child.name(), new Restart(now, child.restarts())));
        heard.merge(report.name(), new Heard(report, probe, now), Heard::later);
        report.statuses().devices().forEach(device -> timelines.add(device, report.at()));
    }

    /** Takes the next snapshot. One thread at a time calls this, each second. */
    public void sample() {
        List<NodeState> nodes = look(Set.of()).nodes();
        left = nodes.stream()
                .filter(node -> node.state() == NodeState.State.LEFT)
                .map(node -> node.report().process())
                .collect(Collectors.toSet());
        forgetOld(nodes);
        snapshot = look(Set.of());
        flow.add(snapshot);
        history.add(snapshot);
        timelines.prune(snapshot.at());
    }

    /** That of the node that holds this model. */
    public String name() {
        return name;
    }

    public long uptimeMillis() {
        return clock.getAsLong() - startedAt;
    }

    /** That of the {@link #snapshot}. It grows only if sampling has stopped. */
    public long ageMillis() {
        return clock.getAsLong() - snapshot.at();
    }

    /** Up to two seconds old, and free to read. */
    public Snapshot snapshot() {
        return snapshot;
    }

    /**
     * From reports that are begun after this call, so it shows every order that has been carried out. Whatever is older
     * is marked as {@linkplain Snapshot#stale stale}. Callers who come during one round of questions share the next.
     */
    public synchronized CompletableFuture<Snapshot> fresh() {
        if (roundBegun) {
            roundBegun = false;
            lastRound = lastRound.handleAsync((_, _) -> askEveryNode(), Thread::startVirtualThread);
        }
        return lastRound.copy();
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

    private Snapshot askEveryNode() {
        synchronized (this) {
            roundBegun = true;
        }
        Set<String> mute = ConcurrentHashMap.newKeySet();
        CompletableFuture.allOf(look(Set.of()).nodes().stream()
                        .filter(NodeState::answering)
                        .map(node -> node.probe()
                                .report()
                                .thenAccept(report -> accept(report, node.probe()))
                                .exceptionally(_ -> {
                                    mute.add(node.name());
                                    return null;
                                }))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        return look(mute);
    }

    private Snapshot look(Set<String> mute) {
        long now = clock.getAsLong();
        List<NodeInfo> all = members.get();
        // A node that has restarted is a member twice for a moment, and the one that is reachable is the one that
        // reports.
        Map<String, NodeInfo> byName = all.stream()
                .collect(Collectors.toMap(
                        NodeInfo::name,
                        member -> member,
                        (one, other) -> one.state() == NodeInfo.State.UNREACHABLE ? other : one));
        return Snapshot.of(
                now,
                heard.values().stream()
                        .map(node -> judge(node, byName.get(node.report.name()), now))
                        .toList(),
                all,
                mute);
    }

    private NodeState judge(Heard node, @Nullable NodeInfo member, long now) {
        String own = node.report.name();
        Optional<NodeReport> parent =
                Optional.ofNullable(heard.get(Host.parentOf(own))).map(Heard::report);
        ChildStatus supervision = parent.stream()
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
            // A device's process that leaves with its node is outside the cluster for its last moments.
            case CUT_OFF -> stopping ? NodeState.State.STOPPING : NodeState.State.CUT_OFF;
            case STOPPING -> NodeState.State.STOPPING;
        };
        if (silent > SILENCE || (member != null && member.state() == NodeInfo.State.UNREACHABLE)) {
            state = stopping ? NodeState.State.LEFT : NodeState.State.UNREACHABLE;
        }
        boolean restarting = supervision != null && restarting(node, supervision) && silent < RESTART_MILLIS;
        if (restarting && state != NodeState.State.STARTING && !stopping) {
            state = NodeState.State.RESTARTING;
        }
        return new NodeState(node.report, node.probe, state, silent, supervision, member);
    }

    /** A supervisor takes a restart for done a little before the new process's first report can come. */
    private boolean restarting(Heard child, ChildStatus supervision) {
        Restart last = restarts.get(supervision.name());
        return supervision.restarting()
                || (last != null && child.at <= last.at && supervision.restarts() == last.deaths);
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
        restarts.keySet().retainAll(heard.keySet());
    }
}
