package sluice.telemetry.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Credits;
import sluice.actors.model.Offer;
import sluice.actors.model.Resident;
import sluice.actors.model.Role;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.actors.vitals.Failure;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;
import sluice.cluster.child.ChildStatus;
import sluice.filecoin.CircuitId;
import sluice.groth16.prover.Backend;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/**
 * A node as {@code /api/nodes} gives it. Of one that does not answer, this is what it last reported.
 *
 * @param restartable whether a node that answers supervises this one
 * @param buffers inputs and witnesses alive in the process: zero when it is idle
 * @param circuits whether each can be proved, if it is a gateway
 */
public record NodeView(
        String name,
        NodeState.State state,
        List<String> roles,
        long pid,
        long silentMillis,
        int restarts,
        @Nullable Failure lastFailure,
        boolean restartable,
        @Nullable Long certificateExpiresAt,
        int stuckActors,
        Memory memory,
        int buffers,
        List<Worker> workers,
        List<GatewayHealth.Circuit> circuits) {
    /** The mode of a worker whose node does not answer. */
    static final String LOST = "lost";

    /** Parameters and slots count against the budget. With the runtime's own they make the accounted bytes. */
    record Memory(
            long residentBytes,
            long accountedBytes,
            long unaccountedBytes,
            long parameterBytes,
            long slotBytes,
            long runtimeBytes,
            long budgetBytes) {}

    /**
     * @param inFlight the flight counters: its slots that hold a buffer
     * @param done the partitions that it has synthesised or proved
     * @param device null for synthesis
     */
    record Worker(
            String name,
            Role role,
            String mode,
            String reason,
            List<String> circuits,
            Map<String, String> refusals,
            Credits slots,
            Credits inFlight,
            long done,
            @Nullable Device device) {}

    /** Its {@code fallback} says why it is the CPU although a card was wanted, or is empty. */
    public record Device(
            String model, String fallback, boolean hedge, Backend.DeviceMemory memory, List<Resident> resident) {}

    public static NodeView of(NodeState node) {
        NodeReport report = node.report();
        Optional<ChildStatus> supervision = Optional.ofNullable(node.supervision());
        return new NodeView(
                node.name(),
                node.state(),
                roles(node),
                report.memory().pid(),
                node.silentMillis(),
                supervision.map(ChildStatus::restarts).orElse(0),
                supervision.map(ChildStatus::lastFailure).orElse(null),
                supervision.isPresent(),
                report.certificateExpiry(),
                (int) node.stuckActors().count(),
                new Memory(
                        report.memory().residentBytes(),
                        node.accountedBytes(),
                        node.unaccountedBytes(),
                        node.parameterBytes(),
                        node.slotBytes(),
                        report.memory().runtimeBytes(),
                        node.budgetBytes()),
                report.statuses().transfers().stream()
                        .mapToInt(TransferStatus::buffers)
                        .sum(),
                workers(node),
                report.health() == null ? List.of() : report.health().circuits());
    }

    static List<Worker> workers(NodeState node) {
        NodeReport.Statuses statuses = node.report().statuses();
        return Stream.concat(
                        statuses.devices().stream()
                                .map(gpu -> worker(
                                        node,
                                        gpu.name(),
                                        gpu.offer(),
                                        gpu.slotsInUse(),
                                        gpu.proved(),
                                        new Device(
                                                gpu.device(),
                                                gpu.fallback(),
                                                Snapshot.hedge(gpu),
                                                gpu.deviceMemory(),
                                                gpu.resident()))),
                        statuses.synths().stream()
                                .map(synth -> worker(
                                        node,
                                        synth.name(),
                                        synth.offer(),
                                        synth.slotsInUse(),
                                        synth.synthesized(),
                                        null)))
                .toList();
    }

    private static Worker worker(
            NodeState node, String name, Offer offer, Credits inFlight, long done, @Nullable Device device) {
        return new Worker(
                name,
                device == null ? Role.SYNTH : Role.GPU,
                node.answering() ? ApiJson.word(offer.mode()) : LOST,
                offer.reason(),
                offer.circuits().keySet().stream().sorted().toList(),
                offer.refusals(),
                offer.slots(),
                inFlight,
                done,
                device);
    }

    /** A node without the synth role still has a worker for its own WinningPoSt. */
    private static List<String> roles(NodeState node) {
        NodeReport.Statuses statuses = node.report().statuses();
        NodeInfo member = node.member();
        boolean synthesizes = member == null || member.roles().contains(NodeRole.SYNTH);
        return Stream.of(
                        statuses.gateways().stream().map(_ -> Role.GATEWAY),
                        statuses.coordinators().stream().map(_ -> Role.COORDINATOR),
                        statuses.synths().stream().filter(_ -> synthesizes).map(_ -> Role.SYNTH),
                        statuses.devices().stream()
                                .filter(device -> !Snapshot.hedge(device))
                                .map(_ -> Role.GPU))
                .flatMap(roles -> roles)
                .distinct()
                .map(ApiJson::word)
                .toList();
    }

    /** Whether a prover fell back to the CPU, and serves a full-size circuit or refuses one that a gateway needs. */
    static boolean tooSlow(GpuStatus device, Snapshot cluster) {
        return !device.fallback().isEmpty()
                && CircuitId.all().stream()
                        .filter(circuit -> circuit.size().isProduction())
                        .map(CircuitId::toString)
                        .anyMatch(circuit -> device.offer().circuits().containsKey(circuit)
                                || (device.offer().refusals().containsKey(circuit) && cluster.needs(circuit)));
    }
}
