package sluice.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Mode;
import sluice.actors.protocol.Status.Span;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.telemetry.Telemetry;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.model.Timelines;
import sluice.telemetry.model.UsageQuery;
import sluice.telemetry.model.UsageReport;
import sluice.telemetry.report.ComparisonReport;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;
import sluice.telemetry.view.ActorDetail;
import sluice.telemetry.view.Alert;
import sluice.telemetry.view.ChainStatus;
import sluice.telemetry.view.ClusterReport;
import sluice.telemetry.view.NodeView;

/** The answers under {@code /api/}. All but jobs, usage and an actor's messages come from the latest snapshot. */
final class ClusterApi {
    private static final int ALERTS_LISTED = 20;

    enum Order {
        /** Nodes that need attention first, and otherwise by name. */
        ATTENTION,
        MAILBOX,
        MEMORY
    }

    enum Export {
        CSV,
        JSON
    }

    record Summary(
            String node,
            Host.Life life,
            long at,
            long ageMillis,
            int nodes,
            int nodesAnswering,
            int nodesStopped,
            int devices,
            int devicesServing,
            int unfinishedJobs,
            int gatewaysSilent,
            boolean hasUpstream,
            boolean hasChain,
            int alertCount,
            List<Alert> alerts) {}

    /** The {@code unheard} are members that the list would have, had they sent a report. */
    record Nodes<T>(long at, int total, List<T> nodes, List<String> unheard) {}

    record Tree(NodeView node, List<NodeReport.Actor> actors) {}

    /**
     * @param busy the share in which it worked, of that part of the period which is known
     * @param knownUntil when it fell silent, or null while it reports
     */
    record Lane(
            String device,
            double busy,
            long knownSince,
            @Nullable Long knownUntil,
            @Nullable Long workingSince,
            List<Span> spans) {}

    record Machine(NodeView node, List<Lane> lanes) {}

    record Circuits(long at, List<ClusterReport.Circuit> circuits) {}

    private final Telemetry own;
    private final ClusterModel model;

    ClusterApi(Telemetry own) {
        this.own = own;
        this.model = own.model();
    }

    Summary summary() {
        Snapshot cluster = model.snapshot();
        List<Alert> alerts = Alert.all(cluster);
        List<NodeState> present = cluster.present();
        return new Summary(
                model.name(),
                own.life(),
                cluster.at(),
                model.ageMillis(),
                present.size() + cluster.unheard().size(),
                (int) present.stream().filter(NodeState::answering).count(),
                cluster.nodes().size() - present.size(),
                (int) present.stream()
                        .flatMap(node -> node.report().statuses().devices().stream())
                        .filter(device -> !Snapshot.hedge(device))
                        .count(),
                (int) cluster.statuses().devices().stream()
                        .filter(device ->
                                !Snapshot.hedge(device) && device.offer().mode() == Mode.SERVING)
                        .count(),
                cluster.jobs(Workload::unfinished),
                cluster.silentGateways().size(),
                !ComparisonReport.of(cluster).gateways().isEmpty(),
                !ChainStatus.of(cluster).miners().isEmpty(),
                alerts.size(),
                alerts.stream().limit(ALERTS_LISTED).toList());
    }

    Circuits circuits() {
        Snapshot cluster = model.snapshot();
        return new Circuits(cluster.at(), ClusterReport.Circuit.all(cluster));
    }

    Nodes<NodeView> nodes(QueryString query) {
        return list(query, _ -> true, _ -> true, NodeView::of);
    }

    Nodes<Tree> actors(QueryString query) {
        return list(
                query,
                _ -> true,
                _ -> true,
                node -> new Tree(NodeView.of(node), node.report().actors()));
    }

    Nodes<Machine> devices(QueryString query) {
        long period = 1000L * query.number("seconds", 60, 1, (int) (Timelines.KEPT_MILLIS / 1000));
        long until = model.snapshot().at();
        return list(
                query,
                node -> !node.report().statuses().devices().isEmpty(),
                member -> member.roles().contains(NodeRole.GPU),
                node -> new Machine(
                        NodeView.of(node),
                        node.report().statuses().devices().stream()
                                .map(device -> lane(device.name(), node, until - period, until))
                                .toList()));
    }

    ActorDetail actor(QueryString query) {
        String name = query.required("node");
        String path = query.required("path");
        NodeState node =
                model.snapshot().node(name).orElseThrow(() -> new HttpException(404, "no node is named " + name));
        return node.report().actors().stream()
                .filter(actor -> actor.path().equals(path))
                .findFirst()
                .map(actor -> ActorDetail.of(node, actor))
                .orElseThrow(() -> new HttpException(404, name + " has no actor at " + path));
    }

    private Lane lane(String device, NodeState node, long from, long now) {
        boolean answering = node.answering();
        long until = answering ? now : Math.max(from, now - node.silentMillis());
        long since = Math.max(from, model.timelines().knownSince(device));
        List<Span> spans = model.timelines().of(device, from);
        Optional<Long> working = model.timelines().workingSince(device).filter(_ -> answering);
        long busy = working.map(start -> Math.max(0, until - Math.max(start, since)))
                        .orElse(0L)
                + spans.stream()
                        .mapToLong(span -> Math.clamp(span.start() + span.millis() - since, 0, span.millis()))
                        .sum();
        double share = Math.min(1000, busy * 1000 / Math.max(1, until - since)) / 1000.0;
        return new Lane(device, share, since, answering ? null : until, working.orElse(null), spans);
    }

    /** By part of its name or of a worker's, or by a role. */
    private static boolean matches(NodeState node, String text) {
        return node.name().toLowerCase(Locale.ROOT).contains(text)
                || NodeView.of(node).roles().contains(text)
                || (text.contains("/")
                        && node.report()
                                .statuses()
                                .all()
                                .anyMatch(one ->
                                        one.name().toLowerCase(Locale.ROOT).contains(text)));
    }

    private <T> Nodes<T> list(
            QueryString query, Predicate<NodeState> wanted, Predicate<NodeInfo> expected, Function<NodeState, T> view) {
        Snapshot cluster = model.snapshot();
        String text = query.search();
        List<NodeState> matches = cluster.nodes().stream()
                .filter(wanted)
                .filter(node -> matches(node, text))
                .sorted(order(query.constant("sort", Order.class).orElse(Order.ATTENTION)))
                .toList();
        return new Nodes<>(
                cluster.at(),
                matches.size(),
                matches.stream()
                        .skip(query.number("offset", 0, 0, Integer.MAX_VALUE))
                        .limit(query.number("limit", Integer.MAX_VALUE, 1, Integer.MAX_VALUE))
                        .map(view)
                        .toList(),
                cluster.unheard().stream()
                        .filter(expected)
                        .map(NodeInfo::name)
                        .filter(name -> name.toLowerCase(Locale.ROOT).contains(text))
                        .distinct()
                        .toList());
    }

    private static boolean inTrouble(NodeState node) {
        NodeReport.Statuses statuses = node.report().statuses();
        return node.state() == NodeState.State.UNREACHABLE
                || node.state() == NodeState.State.CUT_OFF
                || !node.report().faults().isEmpty()
                || node.stuckActors().findAny().isPresent()
                || statuses.devices().stream().anyMatch(device -> device.offer().mode() == Mode.SET_ASIDE)
                || statuses.synths().stream().anyMatch(synth -> synth.offer().mode() == Mode.SET_ASIDE);
    }

    private static Comparator<NodeState> order(Order order) {
        return Comparator.comparingLong(node -> -switch (order) {
            case ATTENTION -> inTrouble(node) ? 1 : 0;
            case MAILBOX ->
                node.report().actors().stream()
                        .mapToLong(NodeReport.Actor::mailbox)
                        .sum();
            case MEMORY -> node.report().memory().residentBytes();
        });
    }

    /** A file outlives any warning on the page, so none is given that lacks a gateway. */
    Object usage(QueryString query) {
        Optional<Export> format = query.constant("format", Export.class);
        var words = new UsageQuery.Words(
                query.text("from").orElse(null),
                query.text("to").orElse(null),
                query.text("miner").orElse(null),
                query.text("kind").orElse(null),
                query.text("by").orElse(null));
        UsageReport report = UsageReport.of(model.snapshot(), words.read());
        if (format.isPresent() && !report.gap().isEmpty()) {
            throw new HttpException(503, report.gap());
        }
        return format.equals(Optional.of(Export.CSV))
                ? new Reply(200, "text/csv", report.csv().getBytes(UTF_8))
                : report;
    }

    JobSearch.Listing jobs(QueryString parameters) {
        return new JobSearch(model)
                .search(new JobQuery(
                        parameters.search(),
                        parameters
                                .parsed("miner", MinerId::parse, "an id such as 1000 or f01000")
                                .orElse(null),
                        parameters.constant("kind", ProofKind.class).orElse(null),
                        parameters.constant("state", JobRow.State.class).orElse(null),
                        parameters
                                .parsed("before", JobQuery.Cursor::parse, "the 'next' of an earlier answer")
                                .orElse(null),
                        parameters.number("limit", 50, 1, JobQuery.MOST)));
    }
}
