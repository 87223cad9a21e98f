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
import sluice.actors.protocol.Status.TransferStatus;
import sluice.actors.vitals.Failure;
import sluice.groth16.prover.Backend;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/**
 * A node as {@code /api/nodes} gives it. Of one that does not answer, this is what it last reported.
 *
 * @param restartable whether a node that answers supervises this one
 * @param buffers inputs and witnesses alive in the process: zero when it is idle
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
        List<Worker> workers) {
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

    record Device(String model, boolean hedge, Backend.DeviceMemory memory, List<Resident> resident) {}

    public static NodeView of(NodeState node) {
        NodeReport report = node.report();
        Optional<Host.Child> supervision = Optional.ofNullable(node.supervision());
        return new NodeView(
                node.name(),
                node.state(),
                roles(report.parties()),
                report.memory().pid(),
                node.silentMillis(),
                supervision.map(Host.Child::restarts).orElse(0),
                supervision.map(Host.Child::lastFailure).orElse(null),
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
                report.parties().couriers().stream()
                        .mapToInt(TransferStatus::buffers)
                        .sum(),
                workers(node));
    }

    static List<Worker> workers(NodeState node) {
        NodeReport.Parties parties = node.report().parties();
        return Stream.concat(
                        parties.devices().stream()
                                .map(gpu -> worker(
                                        node,
                                        gpu.name(),
                                        gpu.offer(),
                                        gpu.slotsInUse(),
                                        gpu.proved(),
                                        new Device(
                                                gpu.device(),
                                                Snapshot.hedge(gpu),
                                                gpu.deviceMemory(),
                                                gpu.resident()))),
                        parties.synths().stream()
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

    private static List<String> roles(NodeReport.Parties parties) {
        return Stream.of(
                        parties.gateways().stream().map(_ -> Role.GATEWAY),
                        parties.coordinators().stream().map(_ -> Role.COORDINATOR),
                        parties.synths().stream().map(_ -> Role.SYNTH),
                        parties.devices().stream()
                                .filter(device -> !Snapshot.hedge(device))
                                .map(_ -> Role.GPU))
                .flatMap(roles -> roles)
                .distinct()
                .map(ApiJson::word)
                .toList();
    }
}
