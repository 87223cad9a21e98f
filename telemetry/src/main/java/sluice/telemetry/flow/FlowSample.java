package sluice.telemetry.flow;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.model.Held;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Stage;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/**
 * One look at every stage. A device holds a slot for each partition from before its synthesis until its sums are made,
 * so the stages of a device's slots tell what it is waiting for.
 */
public final class FlowSample {
    /** Shares of a stage's threads or devices. A blocked one is idle for want of credit downstream. */
    record Use(double busy, double blocked) {
        static Use of(double busy, double blocked, int capacity) {
            return capacity == 0 ? new Use(0, 0) : new Use(busy / capacity, blocked / capacity);
        }
    }

    private final Snapshot cluster;
    private final List<GpuStatus> devices;
    private final List<SynthStatus> synths;
    /** The classes of which partitions wait for credit. */
    private final Set<WorkClass> waiting;

    private final Map<Cause, Double> deviceTime;

    FlowSample(Snapshot cluster) {
        this.cluster = cluster;
        this.devices = cluster.statuses().devices().stream()
                .filter(device -> !Snapshot.hedge(device) && working(device.offer(), device.held()))
                .toList();
        this.synths = cluster.nodes().stream()
                .filter(NodeState::answering)
                .map(node -> node.report().statuses())
                .flatMap(node -> node.synths().stream().filter(synth -> !servesOnlyHedge(synth, node)))
                .filter(synth -> working(synth.offer(), synth.held()))
                .toList();
        this.waiting = cluster.coordinator().stream()
                .flatMap(coordinator -> Stream.of(WorkClass.values())
                        .filter(work -> coordinator.waitingByClass().of(work) > 0))
                .collect(Collectors.toSet());
        Cause unfed = whyUnfed();
        this.deviceTime = devices.stream()
                .collect(Collectors.toMap(device -> occupation(device, unfed), _ -> 1.0 / devices.size(), Double::sum));
    }

    /** Shares of the devices, which add up to one if there are any. */
    Map<Cause, Double> deviceTime() {
        return deviceTime;
    }

    /** A stage that is missing altogether. */
    Optional<Cause> stoppage() {
        List<NodeState> gateways =
                cluster.gateways().stream().filter(NodeState::answering).toList();
        List<NodeState> awaited = gateways.isEmpty() ? cluster.present() : gateways;
        if (awaited.stream().allMatch(node -> node.state() == NodeState.State.STARTING)) {
            return Optional.of(Cause.STARTING);
        } else if (gateways.isEmpty()) {
            return Optional.of(Cause.NO_GATEWAY);
        } else if (devices.isEmpty()) {
            return Optional.of(Cause.NO_DEVICE);
        } else if (synths.isEmpty()) {
            return Optional.of(Cause.NO_SYNTHESIS);
        }
        return cluster.coordinator().isEmpty() ? Optional.of(Cause.NO_COORDINATOR) : Optional.empty();
    }

    /** Threads, or for proving devices. */
    int capacity(Flow.Step stage) {
        return switch (stage) {
            case INTAKE -> cluster.jobs(Workload::checkThreads);
            case SYNTHESIS -> sum(synths, SynthStatus::threads);
            case PROVING -> devices.size();
            case FINALIZING -> sum(cluster.statuses().finalizers(), FinalizerStatus::threads);
        };
    }

    Use use(Flow.Step stage) {
        int capacity = capacity(stage);
        return switch (stage) {
            case INTAKE -> {
                int busy = cluster.jobs(jobs -> Math.min(jobs.checking(), jobs.checkThreads()));
                yield Use.of(busy, waiting.isEmpty() ? 0 : capacity - busy, capacity);
            }
            case SYNTHESIS -> Use.of(sum(synths, FlowSample::busyThreads), sum(synths, this::blockedThreads), capacity);
            case PROVING ->
                new Use(share(Cause.PROVING, Cause.LOADING), share(Cause.FINALIZING, Cause.GATEWAY_CREDITS));
            case FINALIZING ->
                Use.of(
                        sum(cluster.statuses().finalizers(), one -> Math.min(one.pending(), one.threads())),
                        0,
                        capacity);
        };
    }

    /** The credits that a stage gives to the one before it. */
    int granted(Flow.Step stage, WorkClass work) {
        return switch (stage) {
            case INTAKE -> 0;
            case SYNTHESIS -> sum(synths, synth -> synth.offer().slots().of(work));
            case PROVING -> sum(devices, device -> device.offer().slots().of(work));
            case FINALIZING ->
                sum(cluster.statuses().gateways(), one -> one.credits().of(work));
        };
    }

    int held(Flow.Step stage, WorkClass work) {
        return switch (stage) {
            case INTAKE -> 0;
            case SYNTHESIS -> sum(synths, synth -> ofClass(synth.held(), work));
            case PROVING -> sum(devices, device -> ofClass(device.held(), work));
            case FINALIZING ->
                sum(cluster.statuses().gateways(), one -> one.creditsInUse().of(work));
        };
    }

    public static int ofClass(List<Held> held, WorkClass work) {
        return sum(held, hold -> hold.work() == work ? 1 : 0);
    }

    private static boolean working(Offer offer, List<Held> held) {
        return offer.mode() == Mode.SERVING || !held.isEmpty();
    }

    /** A node without the synth role still synthesises WinningPoSt, which helps no device that serves more. */
    private boolean servesOnlyHedge(SynthStatus synth, NodeReport.Statuses node) {
        return onlyWinning(synth.offer())
                && (node.devices().stream().anyMatch(Snapshot::hedge)
                        || !devices.stream().allMatch(device -> onlyWinning(device.offer())));
    }

    private static boolean onlyWinning(Offer offer) {
        return offer.classes().values().stream().allMatch(work -> work == WorkClass.WINNING);
    }

    private static Cause occupation(GpuStatus device, Cause unfed) {
        List<Held> held = device.held();
        if (count(held, Stage.PROVING) > 0) {
            return Cause.PROVING;
        } else if (count(held, Stage.READY) > 0) {
            return Cause.LOADING;
        } else if (unfed.stage == Flow.Step.FINALIZING) {
            // With credit to spare, its next witness would have been begun long ago.
            return unfed;
        } else if (count(held, Stage.TRANSFERRING) > 0) {
            return Cause.TRANSFER;
        }
        return count(held, Stage.SYNTHESIZING) > 0 ? Cause.SYNTHESIS : unfed;
    }

    /** Why devices are not given more. */
    private Cause whyUnfed() {
        if (waiting.isEmpty()) {
            // What waits unknown to the Coordinator is WinningPoSt.
            Cause unasked = cluster.waitingPartitions() > 0 ? Cause.PLACEMENT : Cause.DEMAND;
            return cluster.jobs(Workload::checking) > 0 ? Cause.INTAKE : unasked;
        }
        if (exhausted(Flow.Step.FINALIZING) && saturated(Flow.Step.FINALIZING)) {
            return Cause.FINALIZING;
        } else if (saturated(Flow.Step.SYNTHESIS)) {
            return Cause.SYNTHESIS;
        } else if (exhausted(Flow.Step.SYNTHESIS)) {
            int sent = sum(synths, synth -> count(synth.held(), Stage.TRANSFERRING));
            int computing = sum(synths, synth -> count(synth.held(), Stage.SYNTHESIZING));
            return sent > computing ? Cause.TRANSFER : Cause.SYNTHESIS;
        }
        boolean slotsUnfilled = exhausted(Flow.Step.FINALIZING) && !exhausted(Flow.Step.PROVING);
        return slotsUnfilled ? Cause.GATEWAY_CREDITS : Cause.PLACEMENT;
    }

    private boolean saturated(Flow.Step stage) {
        return use(stage).busy >= Flow.SATURATED;
    }

    /** Nodes report at different moments, so the sum of their credits seldom reads as quite full. */
    private boolean exhausted(Flow.Step stage) {
        return waiting.stream().anyMatch(work -> held(stage, work) >= Flow.SATURATED * granted(stage, work));
    }

    private static int busyThreads(SynthStatus synth) {
        return Math.min(count(synth.held(), Stage.SYNTHESIZING), synth.threads());
    }

    private int blockedThreads(SynthStatus synth) {
        int spare = synth.threads() - busyThreads(synth);
        return waiting.isEmpty() ? Math.min(spare, count(synth.held(), Stage.TRANSFERRING)) : spare;
    }

    private double share(Cause one, Cause other) {
        return deviceTime.getOrDefault(one, 0.0) + deviceTime.getOrDefault(other, 0.0);
    }

    private static int count(List<Held> held, Stage stage) {
        return sum(held, hold -> hold.stage() == stage ? 1 : 0);
    }

    private static <T> int sum(List<T> all, ToIntFunction<T> figure) {
        return all.stream().mapToInt(figure).sum();
    }
}
