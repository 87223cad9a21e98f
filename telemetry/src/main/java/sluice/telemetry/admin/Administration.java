package sluice.telemetry.admin;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.AdminClient;
import sluice.actors.model.Peer;
import sluice.actors.protocol.Action;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.gateway.upstream.Routes;
import sluice.groth16.SluiceException;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.model.NotFoundException;
import sluice.telemetry.model.UsageQuery;
import sluice.telemetry.model.UsageReport;
import sluice.telemetry.report.ComparisonReport;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/**
 * The one way to give the cluster an order, whichever port it came by. Each is logged with its caller and its outcome,
 * and runs on a thread of its own, so no caller's thread is blocked.
 */
public final class Administration {
    public static final String NO_UPSTREAM = "no gateway has an upstream: 'sluice serve --upstream' gives it one";

    private static final Logger LOG = LoggerFactory.getLogger(Administration.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

    public enum Verb {
        CANCEL,
        DISMISS,
        CORDON,
        DRAIN,
        RESUME,
        PRELOAD,
        EVICT,
        RESTART,
        ROUTE
    }

    private final ClusterModel model;
    private final AdminClient workers;

    public Administration(ClusterModel model, AdminClient workers) {
        this.model = model;
        this.workers = workers;
    }

    /** The cluster after every order that has been carried out. */
    public CompletableFuture<Snapshot> status() {
        return model.fresh();
    }

    /** That of every gateway together. */
    public CompletableFuture<UsageReport> usage(UsageQuery query) {
        return CompletableFuture.supplyAsync(() -> UsageReport.of(model.snapshot(), query), Thread::startVirtualThread);
    }

    /** The devices that answer now, in order of name. */
    public CompletableFuture<List<GpuStatus>> devices() {
        return status().thenApply(cluster -> cluster.statuses().devices().stream()
                .filter(device -> !cluster.stale().contains(device.name()))
                .sorted(Comparator.comparing(GpuStatus::name))
                .toList());
    }

    /**
     * Completes once the order has been carried out, which for a preload may take minutes, with a result for each worker
     * that it was for. It fails with a {@link NotFoundException} if a job or a device's process is unknown.
     *
     * @param target a job's id, or the name of a node or a worker; empty for a preload or an eviction on every device,
     *     or for a change of routes on every gateway
     * @param argument the circuit of the first two, or the routes of the third, and otherwise empty
     * @throws SluiceException if the verb lacks what it needs
     */
    public CompletableFuture<List<ControlResult>> order(Verb verb, String target, String argument, String caller) {
        String word = verb.name().toLowerCase(Locale.ROOT);
        boolean onCircuit = verb == Verb.PRELOAD || verb == Verb.EVICT;
        if (verb == Verb.ROUTE) {
            Routes.check(argument);
        } else if (onCircuit ? argument.isEmpty() : target.isEmpty()) {
            throw new SluiceException(word + " needs a " + (onCircuit ? "circuit" : "target"));
        }
        String what = oneLine(word + " " + (argument + " " + target).strip());
        LOG.info("{} ordered: {}", caller, what);
        return CompletableFuture.supplyAsync(
                () -> {
                    List<ControlResult> results = carryOut(verb, target, argument);
                    for (ControlResult result : results) {
                        String outcome = result.changed() ? "done" : "so already";
                        LOG.info(
                                "{} at {}: {}",
                                what,
                                result.worker(),
                                result.error().isEmpty() ? outcome : oneLine(result.error()));
                    }
                    return results;
                },
                Thread::startVirtualThread);
    }

    /**
     * For a node that is stopping: cordons it, so that it proves WinningPoSt to the last. Completes when each worker that
     * took the order has since been seen to hold nothing, or is lost. Cancelling the future ends the wait.
     */
    public CompletableFuture<Void> finishWork(String node) {
        var drained = new CompletableFuture<Void>();
        return drained.completeAsync(
                () -> {
                    Set<String> draining = carryOut(Verb.CORDON, node, "").stream()
                            .filter(result -> result.error().isEmpty())
                            .map(ControlResult::worker)
                            .collect(Collectors.toSet());
                    while (!drained.isDone() && !draining.isEmpty() && mayHoldWork(status().join(), draining)) {
                        LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
                    }
                    return null;
                },
                Thread::startVirtualThread);
    }

    /** A caller's text as it may stand in a log. */
    public static String oneLine(String text) {
        return JobRow.shortened(text).replaceAll("\\p{Cntrl}", "?");
    }

    private static boolean mayHoldWork(Snapshot cluster, Set<String> names) {
        return Stream.of(
                        cluster.stale().stream(),
                        cluster.statuses().devices().stream()
                                .filter(one -> !one.held().isEmpty())
                                .map(Status::name),
                        cluster.statuses().synths().stream()
                                .filter(one -> !one.held().isEmpty())
                                .map(Status::name))
                .flatMap(busy -> busy)
                .anyMatch(names::contains);
    }

    private List<ControlResult> carryOut(Verb verb, String target, String argument) {
        return switch (verb) {
            case CANCEL -> atNode(gatewayOf(target), probe -> probe.cancel(target));
            case DISMISS -> atNode(gatewayOf(target), probe -> probe.dismiss(target));
            case RESTART -> atNode(supervisorOf(target), probe -> probe.restart(target));
            case CORDON -> atWorkers(target, Action.CORDON, "");
            case DRAIN -> atWorkers(target, Action.DRAIN, "");
            case RESUME -> atWorkers(target, Action.RESUME, "");
            case PRELOAD -> target.isEmpty() ? preload(argument) : atWorkers(target, Action.PRELOAD, argument);
            case EVICT -> target.isEmpty() ? evict(argument) : atWorkers(target, Action.EVICT, argument);
            case ROUTE -> route(target, argument);
        };
    }

    private List<ControlResult> preload(String circuit) {
        return withSilent(
                workers.preload(circuit).join(),
                model.snapshot().statuses().devices().stream()
                        .filter(device -> device.offer().circuits().containsKey(circuit)));
    }

    private List<ControlResult> evict(String circuit) {
        return withSilent(
                workers.evict(circuit).join(),
                model.snapshot().statuses().devices().stream()
                        .filter(device -> device.resident().stream()
                                .anyMatch(held -> held.circuit().equals(circuit))));
    }

    private List<ControlResult> atWorkers(String target, Action action, String circuit) {
        List<ControlResult> results = workers.control(target, action, circuit).join();
        NodeReport.Statuses known = model.snapshot().statuses();
        return withSilent(
                results,
                Stream.<Status>concat(
                                known.devices().stream(),
                                known.synths().stream().filter(_ -> circuit.isEmpty()))
                        .filter(worker -> Peer.within(worker.name(), target)));
    }

    /** A worker that is known and does not answer is named, so that some of them are not taken for all. */
    private static List<ControlResult> withSilent(List<ControlResult> results, Stream<? extends Status> concerned) {
        Stream<ControlResult> silent = concerned
                .map(Status::name)
                .filter(name ->
                        results.stream().noneMatch(result -> result.worker().equals(name)))
                .map(name -> ControlResult.refused(name, name + " did not answer"));
        return Stream.concat(results.stream(), silent).toList();
    }

    private List<ControlResult> route(String target, String changes) {
        List<ControlResult> results = ComparisonReport.of(status().join()).gateways().stream()
                .map(ComparisonReport.Gateway::name)
                .filter(name -> target.isEmpty() || name.equals(target))
                .flatMap(name -> atNode(name, probe -> probe.route(changes)).stream())
                .toList();
        return !results.isEmpty()
                ? results
                : List.of(ControlResult.refused(
                        target,
                        target.isEmpty()
                                ? NO_UPSTREAM
                                : "no gateway with an upstream is named '" + oneLine(target) + "'"));
    }

    private String gatewayOf(String job) {
        return new JobSearch(model).find(job).job().gateway();
    }

    private String supervisorOf(String target) {
        return model.snapshot().nodes().stream()
                .filter(node -> node.report().children().stream()
                        .anyMatch(child -> child.name().equals(target)))
                .map(NodeState::name)
                .findFirst()
                .orElseThrow(() -> new NotFoundException(
                        "no node supervises a device process named '" + target + "', such as box1/gpu0"));
    }

    private List<ControlResult> atNode(String name, Function<Probe, CompletableFuture<ControlResult>> order) {
        return model.snapshot().node(name).stream()
                .map(node -> order.apply(node.probe())
                        .exceptionally(_ -> ControlResult.refused(name, name + " did not answer"))
                        .join())
                .toList();
    }
}
