package sluice.telemetry.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import sluice.actors.model.Credits;
import sluice.actors.model.Offer;
import sluice.actors.model.Peer;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;

/**
 * A cluster as one gateway sees it. Totals count from the start of each process.
 *
 * @param coordinator the name of the Coordinator, or empty if none answered
 * @param nodes empty where one process is on its own, or is cut off
 */
public record ClusterReport(
        String coordinator,
        List<Member> nodes,
        List<Gateway> gateways,
        List<Worker> workers,
        List<Transfers> transfers,
        List<String> warnings) {

    public record Member(String name, String address, List<String> roles, String state) {}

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
     */
    public record Worker(
            String name,
            String role,
            String mode,
            String reason,
            int held,
            int inFlight,
            long done,
            List<String> circuits) {}

    /**
     * One process's courier.
     *
     * @param inFlight the buffers of that process that are alive
     */
    public record Transfers(String name, int inFlight, long bytesReceived, long corruptChunks) {}

    public static ClusterReport of(List<NodeInfo> members, List<Status> statuses) {
        String coordinator = "";
        List<Gateway> gateways = new ArrayList<>();
        List<Worker> workers = new ArrayList<>();
        List<Transfers> transfers = new ArrayList<>();
        for (Status status : statuses) {
            switch (status) {
                case CoordinatorStatus _ -> coordinator = status.name();
                case GatewayStatus gateway -> gateways.add(gateway(gateway));
                case GpuStatus gpu ->
                    workers.add(
                            worker(gpu, NodeRole.GPU, gpu.offer(), gpu.held().size(), gpu.slotsInUse(), gpu.proved()));
                case SynthStatus synth ->
                    workers.add(worker(
                            synth,
                            NodeRole.SYNTH,
                            synth.offer(),
                            synth.held().size(),
                            synth.slotsInUse(),
                            synth.synthesized()));
                case TransferStatus courier ->
                    transfers.add(new Transfers(
                            courier.name(), courier.buffers(), courier.bytesReceived(), courier.corruptChunks()));
                default -> {}
            }
        }
        List<String> warnings = new ArrayList<>(differingParameters(statuses));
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
        return new ClusterReport(coordinator, nodes, gateways, workers, transfers, warnings);
    }

    /** The worker of this name, or those of the node of this name. */
    public List<Worker> workersOf(String name) {
        return workers.stream()
                .filter(worker -> Peer.within(worker.name(), name))
                .toList();
    }

    /** How many attempts those workers hold. */
    public int held(String name) {
        return workersOf(name).stream().mapToInt(Worker::held).sum();
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Member member(NodeInfo node) {
        List<String> roles = node.roles().stream().map(NodeRole::toString).toList();
        return new Member(node.name(), node.address().toString(), roles, word(node.state()));
    }

    private static Gateway gateway(GatewayStatus status) {
        return new Gateway(
                status.name(),
                status.queues().stream().mapToInt(Status.Backlog::pending).sum(),
                status.queues().stream().mapToInt(Status.Backlog::inProgress).sum(),
                status.creditsInUse().total());
    }

    private static Worker worker(Status status, NodeRole role, Offer offer, int held, Credits inUse, long done) {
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
                circuits);
    }

    private static List<String> differingParameters(List<Status> statuses) {
        Map<String, Map<String, List<String>>> devicesByCircuitAndKey = new TreeMap<>();
        for (Status status : statuses) {
            if (status instanceof GpuStatus gpu) {
                gpu.offer()
                        .circuits()
                        .forEach((circuit, key) -> devicesByCircuitAndKey
                                .computeIfAbsent(circuit, _ -> new TreeMap<>())
                                .computeIfAbsent(key, _ -> new ArrayList<>())
                                .add(gpu.name()));
            }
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
