package sluice.dashboard;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Mode;
import sluice.actors.protocol.Status.Span;
import sluice.telemetry.jobs.Job;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.model.Timelines;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;
import sluice.telemetry.view.ActorDetail;
import sluice.telemetry.view.Alert;
import sluice.telemetry.view.NodeView;

/** The answers about nodes, actors and devices. All but an actor's messages come from the latest snapshot. */
final class ClusterApi {
    private static final int ALERTS_LISTED = 20;

    enum Order {
        /** Nodes that need attention first, and otherwise by name. */
        ATTENTION,
        MAILBOX,
        MEMORY
    }

    record Summary(
            String node,
            long at,
            int nodes,
            int nodesAnswering,
            int devices,
            int devicesServing,
            int unfinishedJobs,
            int alertCount,
            List<Alert> alerts) {}

    record Nodes<T>(long at, int total, List<T> nodes) {}

    record Tree(NodeView node, List<NodeReport.Actor> actors) {}

    /** @param busy the share of the period in which it worked */
    record Lane(String device, double busy, @Nullable Long workingSince, List<Span> spans) {}

    record Machine(NodeView node, List<Lane> lanes) {}

    private final ClusterModel model;

    ClusterApi(ClusterModel model) {
        this.model = model;
    }

    Summary summary() {
        Snapshot cluster = model.snapshot();
        List<Alert> alerts = Alert.all(cluster);
        List<NodeState> present = cluster.present();
        return new Summary(
                model.name(),
                cluster.at(),
                present.size(),
                (int) present.stream().filter(NodeState::answering).count(),
                (int) present.stream()
                        .flatMap(node -> node.report().parties().devices().stream())
                        .filter(device -> !Snapshot.hedge(device))
                        .count(),
                (int) cluster.parties().devices().stream()
                        .filter(device ->
                                !Snapshot.hedge(device) && device.offer().mode() == Mode.SERVING)
                        .count(),
                cluster.jobs(Workload::unfinished),
                alerts.size(),
                alerts.stream().limit(ALERTS_LISTED).toList());
    }

    Nodes<NodeView> nodes(QueryString query) {
        return list(query, _ -> true, NodeView::of);
    }

    Nodes<Tree> actors(QueryString query) {
        return list(
                query,
                _ -> true,
                node -> new Tree(NodeView.of(node), node.report().actors()));
    }

    Nodes<Machine> devices(QueryString query) {
        long period = 1000L * query.number("seconds", 60, 1, (int) (Timelines.KEPT_MILLIS / 1000));
        long since = model.snapshot().at() - period;
        return list(
                query,
                node -> !node.report().parties().devices().isEmpty(),
                node -> new Machine(
                        NodeView.of(node),
                        node.report().parties().devices().stream()
                                .map(device -> lane(device.name(), node.answering(), since, period))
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

    private Lane lane(String device, boolean answering, long since, long period) {
        List<Span> spans = model.timelines().of(device, since);
        Optional<Long> working = model.timelines().workingSince(device).filter(_ -> answering);
        long open = working.map(start -> Math.max(0, since + period - start)).orElse(0L);
        long busy = open
                + spans.stream()
                        .mapToLong(span -> Math.min(span.millis(), span.start() + span.millis() - since))
                        .sum();
        return new Lane(device, Math.min(1000, busy * 1000 / period) / 1000.0, working.orElse(null), spans);
    }

    private <T> Nodes<T> list(QueryString query, Predicate<NodeState> wanted, Function<NodeState, T> view) {
        Snapshot cluster = model.snapshot();
        String text = query.search();
        List<NodeState> matches = cluster.nodes().stream()
                .filter(wanted)
                .filter(node -> node.name().toLowerCase(Locale.ROOT).contains(text))
                .sorted(order(query.constant("sort", Order.class).orElse(Order.ATTENTION)))
                .toList();
        return new Nodes<>(
                cluster.at(),
                matches.size(),
                matches.stream()
                        .skip(query.number("offset", 0, 0, Integer.MAX_VALUE))
                        .limit(query.number("limit", Integer.MAX_VALUE, 1, Integer.MAX_VALUE))
                        .map(view)
                        .toList());
    }

    private static Comparator<NodeState> order(Order order) {
        return Comparator.comparingLong(node -> -switch (order) {
            case ATTENTION ->
                node.state() == NodeState.State.UNREACHABLE
                        ? 1
                        : node.stuckActors().count();
            case MAILBOX ->
                node.report().actors().stream()
                        .mapToLong(NodeReport.Actor::mailbox)
                        .sum();
            case MEMORY -> node.report().memory().residentBytes();
        });
    }

    JobSearch.Listing jobs(QueryString parameters) {
        return new JobSearch(model)
                .search(new JobQuery(
                        parameters.search(),
                        parameters
                                .parsed(
                                        "miner",
                                        text -> Long.parseUnsignedLong(text.replaceFirst("(?i)^[ft]0(?=\\d)", "")),
                                        "an id such as 1000 or f01000")
                                .orElse(null),
                        parameters.constant("kind", Job.Kind.class).orElse(null),
                        parameters.constant("state", Job.State.class).orElse(null),
                        parameters
                                .parsed("before", JobQuery.Cursor::parse, "the 'next' of an earlier answer")
                                .orElse(null),
                        parameters.number("limit", 50, 1, JobQuery.MOST)));
    }
}
