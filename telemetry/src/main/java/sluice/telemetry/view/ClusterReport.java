package sluice.telemetry.view;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Credits;
import sluice.actors.model.Offer;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;
import sluice.cluster.Release;
import sluice.gateway.canary.CanaryStatus;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/**
 * A cluster as one gateway sees it. Totals count from the start of each process.
 *
 * @param coordinator the name of the Coordinator, or empty if none answered
 * @param nodes empty where one process is on its own, or is cut off
 * @param release that of the gateway that answered
 */
public record ClusterReport(
        String coordinator,
        List<Member> nodes,
        List<Gateway> gateways,
        List<Worker> workers,
        List<Transfers> transfers,
        List<String> warnings,
        @Nullable Build release,
        List<Circuit> circuits,
        List<GatewayCanary> canaries,
        @Nullable ChainStatus chain,
        List<Alert> alerts) {
    /** A gateway of an earlier release sends no circuits, canaries, chain or alerts. */
    public ClusterReport {
        circuits = Objects.requireNonNullElse(circuits, List.of());
        canaries = Objects.requireNonNullElse(canaries, List.of());
        alerts = Objects.requireNonNullElse(alerts, List.of());
    }

    /** What a node runs: its release, the protocol versions that it speaks, and the version of its job store. */
    public record Build(String version, String protocol, int store) {
        static Build of(Release release) {
            return new Build(release.version(), release.protocol().toString(), release.store());
        }
    }

    /** A {@link GatewayHealth.Circuit} at one gateway. */
    public record Circuit(String gateway, String circuit, boolean canProve, boolean starting, String reason) {
        public static List<Circuit> all(Snapshot cluster) {
            return cluster.gateways().stream()
                    .flatMap(node -> NodeView.of(node).circuits().stream()
                            .map(one -> node.answering()
                                    ? new Circuit(
                                            node.name(), one.circuit(), one.canProve(), one.starting(), one.reason())
                                    : new Circuit(
                                            node.name(), one.circuit(), false, false, "the gateway does not answer")))
                    .toList();
        }
    }

    /** A {@link CanaryStatus} at one gateway. */
    public record GatewayCanary(
            String gateway,
            String circuit,
            String state,
            String reason,
            @Nullable Long passedMillisAgo,
            long costMillis,
            long nextInMillis) {
        static List<GatewayCanary> all(Snapshot cluster) {
            return cluster.gateways().stream()
                    .filter(NodeState::answering)
                    .flatMap(node -> Stream.ofNullable(node.report().health())
                            .flatMap(health -> health.canaries().stream())
                            .map(one -> of(node.name(), one)))
                    .toList();
        }

        private static GatewayCanary of(String gateway, CanaryStatus one) {
            return new GatewayCanary(
                    gateway,
                    one.circuit(),
                    word(one.state()),
                    one.reason(),
                    one.passedMillisAgo(),
                    one.costMillis(),
                    one.nextInMillis());
        }
    }

    public record Member(
            String name,
            String address,
            List<String> roles,
            String state,
            @Nullable Build release) {}

    /**
     * One gateway's jobs.
     *
     * @param inFlight the Finalizer credits that open attempts hold
     */
    public record Gateway(String name, int pending, int inProgress, int inFlight) {}

    /**
     * A device or a synthesis worker.
     *
     * @param reason why it is set aside, or empty
     * @param held the attempts that it has taken
     * @param inFlight its witness buffers in use
     * @param done the partitions that it has proved or synthesised
     * @param circuits those that a device has parameters for
     * @param stale it did not answer just now, so the rest is what it last said
     */
    public record Worker(
            String name,
            String role,
            String mode,
            String reason,
            int held,
            int inFlight,
            long done,
            List<String> circuits,
            boolean stale) {}

    /**
     * One process's bulk transfers.
     *
     * @param inFlight the buffers of that process that are alive
     */
    public record Transfers(String name, int inFlight, long bytesReceived, long corruptChunks) {}

    public static ClusterReport of(Snapshot cluster, Release own) {
        NodeReport.Statuses statuses = cluster.statuses();
        List<NodeInfo> members = cluster.members();
        String coordinator = cluster.coordinator().map(Status::name).orElse("");
        List<Gateway> gateways =
                statuses.gateways().stream().map(ClusterReport::gateway).toList();
        List<Worker> workers = Stream.concat(
                        statuses.devices().stream()
                                .map(gpu -> worker(
                                        gpu, gpu.offer(), gpu.held().size(), gpu.slotsInUse(), gpu.proved(), cluster)),
                        statuses.synths().stream()
                                .map(synth -> worker(
                                        synth,
                                        synth.offer(),
                                        synth.held().size(),
                                        synth.slotsInUse(),
                                        synth.synthesized(),
                                        cluster)))
                .sorted(Comparator.comparing(Worker::name))
                .toList();
        List<Transfers> transfers = statuses.transfers().stream()
                .map(one -> new Transfers(one.name(), one.buffers(), one.bytesReceived(), one.corruptChunks()))
                .toList();
        List<String> warnings = new ArrayList<>(differingParameters(statuses.devices()));
        cluster.unheard()
                .forEach(member -> warnings.add(member.name() + " has sent no report, so its workers are not listed"));
        if (coordinator.isEmpty()) {
            warnings.add("no Coordinator answers: only WinningPoSt can start");
        }
        long voters = members.stream()
                .filter(node -> node.roles().contains(NodeRole.COORDINATOR))
                .count();
        if (voters > 0 && voters % 2 == 0) {
            warnings.add(voters + " nodes have the coordinator role: the loss of half of them can stop the cluster");
        }
        List<Member> nodes = members.stream().map(ClusterReport::member).toList();
        return new ClusterReport(
                coordinator,
                nodes,
                gateways,
                workers,
                transfers,
                warnings,
                Build.of(own),
                Circuit.all(cluster),
                GatewayCanary.all(cluster),
                ChainStatus.of(cluster),
                Alert.all(cluster));
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Member member(NodeInfo node) {
        List<String> roles = node.roles().stream().map(NodeRole::toString).toList();
        return new Member(node.name(), node.address().toString(), roles, word(node.state()), Build.of(node.release()));
    }

    private static Gateway gateway(GatewayStatus status) {
        return new Gateway(
                status.name(),
                status.queues().stream().mapToInt(Status.Backlog::pending).sum(),
                status.queues().stream().mapToInt(Status.Backlog::inProgress).sum(),
                status.creditsInUse().total());
    }

    private static Worker worker(Status status, Offer offer, int held, Credits inUse, long done, Snapshot cluster) {
        NodeRole role = status instanceof GpuStatus ? NodeRole.GPU : NodeRole.SYNTH;
        List<String> circuits = role == NodeRole.GPU
                ? List.copyOf(new TreeSet<>(offer.circuits().keySet()))
                : List.of();
        return new Worker(
                status.name(),
                role.toString(),
                word(offer.mode()),
                offer.reason(),
                held,
                inUse.total(),
                done,
                circuits,
                cluster.stale().contains(status.name()));
    }

    private static List<String> differingParameters(List<GpuStatus> devices) {
        Map<String, Map<String, List<String>>> devicesByCircuitAndKey = new TreeMap<>();
        for (GpuStatus gpu : devices) {
            gpu.offer()
                    .circuits()
                    .forEach((circuit, key) -> devicesByCircuitAndKey
                            .computeIfAbsent(circuit, _ -> new TreeMap<>())
                            .computeIfAbsent(key, _ -> new ArrayList<>())
                            .add(gpu.name()));
        }
        return devicesByCircuitAndKey.entrySet().stream()
                .filter(circuit -> circuit.getValue().size() > 1)
                .map(circuit ->
                        "the parameters of %s differ between %s: a device gets only jobs whose gateway has its key"
                                .formatted(
                                        circuit.getKey(),
                                        circuit.getValue().values().stream()
                                                .map(List::toString)
                                                .collect(Collectors.joining(" and "))))
                .toList();
    }
}
