package sluice.telemetry.view;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Held;
import sluice.actors.model.Offer;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.actors.vitals.Receipt;
import sluice.telemetry.flow.Flow;
import sluice.telemetry.flow.FlowSample;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Probe;

/**
 * One actor, with its credits and the partitions that it holds.
 *
 * @param messages newest first; null if its node did not answer
 */
public record ActorDetail(
        String node,
        NodeState.State nodeState,
        NodeReport.Actor actor,
        List<Flow.Credit> credits,
        List<Part> partitions,
        @Nullable List<Receipt> messages) {
    record Part(String job, int partition, int attempt, String circuit, Stage stage) {
        static Part of(AttemptId id, String circuit, Stage stage) {
            return new Part(id.job(), id.partition(), id.number(), circuit, stage);
        }
    }

    public static ActorDetail of(NodeState node, NodeReport.Actor actor) {
        Optional<Status> status = node.report()
                .statuses()
                .all()
                .filter(one -> one.name().equals(actor.party()))
                .findFirst();
        return new ActorDetail(
                node.name(),
                node.state(),
                actor,
                status.map(ActorDetail::credits).orElse(List.of()),
                status.map(ActorDetail::partitions).orElse(List.of()),
                node.answering()
                        ? node.probe()
                                .messages(actor.path())
                                .thenApply(Probe.Messages::latest)
                                .exceptionally(_ -> null)
                                .join()
                        : null);
    }

    private static List<Flow.Credit> credits(Status status) {
        return switch (status) {
            case GpuStatus gpu -> credits(gpu.held(), gpu.offer());
            case SynthStatus synth -> credits(synth.held(), synth.offer());
            case GatewayStatus gateway -> credits(gateway.creditsInUse(), gateway.credits());
            case CoordinatorStatus coordinator ->
                credits(ofDevices(coordinator, Status.Member::claimed), ofDevices(coordinator, Status.Member::slots));
            case FinalizerStatus _, TransferStatus _ -> List.of();
        };
    }

    private static Credits ofDevices(CoordinatorStatus coordinator, Function<Status.Member, Credits> figure) {
        return Credits.from(work -> coordinator.workers().stream()
                .filter(worker -> worker.role() == Role.GPU)
                .mapToInt(worker -> figure.apply(worker).of(work))
                .sum());
    }

    private static List<Flow.Credit> credits(List<Held> held, Offer offer) {
        return credits(Credits.from(work -> FlowSample.ofClass(held, work)), offer.slots());
    }

    private static List<Flow.Credit> credits(Credits held, Credits granted) {
        return Stream.of(WorkClass.values())
                .map(work -> new Flow.Credit(work, held.of(work), granted.of(work)))
                .toList();
    }

    private static List<Part> partitions(Status status) {
        return switch (status) {
            case GpuStatus gpu -> partitions(gpu.held());
            case SynthStatus synth -> partitions(synth.held());
            case GatewayStatus gateway ->
                gateway.attempts().stream()
                        .map(open -> Part.of(open.attempt(), open.circuit(), open.stage()))
                        .toList();
            case CoordinatorStatus _, FinalizerStatus _, TransferStatus _ -> List.of();
        };
    }

    private static List<Part> partitions(List<Held> held) {
        return held.stream()
                .map(hold -> Part.of(hold.attempt(), hold.circuit(), hold.stage()))
                .toList();
    }
}
