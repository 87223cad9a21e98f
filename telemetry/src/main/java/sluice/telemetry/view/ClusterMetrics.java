package sluice.telemetry.view;

import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import sluice.actors.model.Mode;
import sluice.cluster.NodeInfo;
import sluice.gateway.JobMetrics;
import sluice.gateway.canary.CanaryStatus;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.upstream.Route;
import sluice.groth16.prover.Backend;
import sluice.telemetry.Telemetry;
import sluice.telemetry.flow.Flow;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/** The cluster's gauges, drawn from the latest snapshot at each scrape. A series goes when its node does. */
public final class ClusterMetrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<String, MultiGauge> gauges = new HashMap<>();
    private final Telemetry own;

    public ClusterMetrics(Telemetry own) {
        this.own = own;
    }

    public synchronized String scrape() {
        Snapshot cluster = own.model().snapshot();
        List<NodeState> present = cluster.present();
        ownGateway(cluster.node(own.model().name()).map(NodeState::report));
        nodes(cluster);
        workers(present.stream()
                .flatMap(node -> NodeView.workers(node).stream())
                .toList());
        flow(own.model().flow());
        ChainMetrics.of(cluster).forEach(series -> set(series.name(), series.description(), series.rows()));
        return own.gatewayMetrics() + registry.scrape();
    }

    private void ownGateway(Optional<NodeReport> report) {
        set("ready", "Whether this node is warm and in its cluster", Stream.of(row(own.life() == Host.Life.READY)));
        set(
                "oldest.job.age.seconds",
                "The age of this gateway's oldest unfinished job",
                report.map(NodeReport::jobs).stream()
                        .flatMap(jobs -> jobs.tallies().stream())
                        .map(tally -> row(tally.oldestMillis() / 1e3, "proof_kind", JobMetrics.label(tally.kind()))));
        Optional<GatewayHealth> health = report.map(NodeReport::health);
        set(
                "can.prove",
                "Whether this gateway could have the circuit proved now",
                health.stream()
                        .flatMap(one -> one.circuits().stream())
                        .map(one -> row(one.canProve(), "circuit", one.circuit())));
        set(
                "covered.by.upstream",
                "Whether every request of the circuit may go to the upstream",
                health.stream()
                        .filter(one -> one.comparison() != null)
                        .flatMap(one -> one.circuits().stream()
                                .map(GatewayHealth.Circuit::circuit)
                                .map(circuit -> row(one.route(circuit) != Route.LOCAL, "circuit", circuit))));
        List<CanaryStatus> canaries = health.map(GatewayHealth::canaries).orElse(List.of());
        set(
                "canary.state",
                "What the circuit's canaries have found",
                canaries.stream().map(one -> row(1, "circuit", one.circuit(), "state", ApiJson.word(one.state()))));
        set(
                "canary.cost.seconds",
                "The device's time that the last canary took",
                canaries.stream().map(one -> row(one.costMillis() / 1e3, "circuit", one.circuit())));
        set(
                "disk.full",
                "Whether this gateway's disk is full",
                health.stream().map(one -> row(has(one, Trouble.Kind.DISK_FULL))));
        set(
                "damage.set.aside",
                "Whether this gateway has set damaged state aside",
                health.stream().map(one -> row(has(one, Trouble.Kind.SET_ASIDE))));
    }

    private static boolean has(GatewayHealth health, Trouble.Kind kind) {
        return health.troubles().stream().anyMatch(trouble -> trouble.kind() == kind);
    }

    private void nodes(Snapshot cluster) {
        List<NodeState> present = cluster.present();
        List<NodeState> answering =
                present.stream().filter(NodeState::answering).toList();
        set(
                "node.up",
                "Whether the node reports",
                Stream.concat(
                        present.stream().map(node -> row(node.answering(), "node", node.name())),
                        cluster.unheard().stream()
                                .map(NodeInfo::name)
                                .distinct()
                                .map(name -> row(false, "node", name))));
        byNode(
                "node.healthy",
                "Whether the node's /healthz passes",
                answering,
                node -> node.report().faults().isEmpty() ? 1 : 0);
        set(
                "worker.cpu.fallback",
                "Whether the prover fell back to the CPU with full-size circuits",
                cluster.statuses().devices().stream()
                        .map(device -> row(NodeView.tooSlow(device, cluster), "worker", device.name())));
        byNode(
                "node.restarts",
                "Restarts of a device's process",
                present,
                node -> NodeView.of(node).restarts());
        byNode(
                "node.stuck.actors",
                "Actors that have not moved for 5 s",
                answering,
                node -> node.stuckActors().count());
        byNode(
                "node.resident.bytes",
                "The process's RSS",
                answering,
                node -> node.report().memory().residentBytes());
        byNode("node.accounted.bytes", "Parameters, slots and the JVM", answering, NodeState::accountedBytes);
        byNode("node.unaccounted.bytes", "RSS beyond what is accounted", answering, NodeState::unaccountedBytes);
        set(
                "certificate.expiry.timestamp.seconds",
                "When the node's certificate expires",
                present.stream()
                        .flatMap(node -> Stream.ofNullable(node.report().certificateExpiry())
                                .map(expiry -> row(expiry / 1e3, "node", node.name()))));
        set(
                "actor.mailbox.messages",
                "Messages that wait in an actor's mailbox",
                answering.stream()
                        .flatMap(node -> node.report().actors().stream())
                        .filter(actor -> !actor.party().isEmpty())
                        .map(actor -> row(actor.mailbox(), "actor", actor.party())));
    }

    private void workers(List<NodeView.Worker> workers) {
        set(
                "worker.in.service",
                "Whether the worker takes every class of work",
                workers.stream()
                        .map(worker -> row(
                                worker.mode().equals(ApiJson.word(Mode.SERVING)),
                                "worker",
                                worker.name(),
                                "role",
                                ApiJson.word(worker.role()))));
        set(
                "worker.mode",
                "The worker's present mode",
                workers.stream()
                        .map(worker -> row(
                                1,
                                "worker",
                                worker.name(),
                                "role",
                                ApiJson.word(worker.role()),
                                "mode",
                                worker.mode())));
        byDevice("device.memory.used.bytes", "Device memory in use", workers, Backend.DeviceMemory::used);
        byDevice("device.memory.budget.bytes", "Device memory that may be used", workers, Backend.DeviceMemory::budget);
    }

    private void flow(Flow.View flow) {
        set("partitions.waiting", "Partitions that wait for credit", Stream.of(row(flow.waitingPartitions())));
        set(
                "bottleneck",
                "What holds the cluster back",
                Stream.of(row(1, "cause", ApiJson.word(flow.bottleneck().cause()))));
        set(
                "stage.share",
                "The share of a stage's time over 20 s",
                flow.stages().stream()
                        .flatMap(load ->
                                Map.of("busy", load.busy(), "idle", load.idle(), "blocked", load.blocked())
                                        .entrySet()
                                        .stream()
                                        .map(share -> row(
                                                share.getValue(),
                                                "stage",
                                                ApiJson.word(load.stage()),
                                                "state",
                                                share.getKey()))));
        byClass("credits.held", "A stage's credits in use", flow, Flow.Credit::held);
        byClass("credits.granted", "A stage's credits", flow, Flow.Credit::granted);
    }

    private void byNode(String name, String description, List<NodeState> nodes, ToLongFunction<NodeState> value) {
        set(name, description, nodes.stream().map(node -> row(value.applyAsLong(node), "node", node.name())));
    }

    private void byDevice(
            String name, String description, List<NodeView.Worker> all, ToLongFunction<Backend.DeviceMemory> value) {
        set(
                name,
                description,
                all.stream()
                        .flatMap(worker -> Stream.ofNullable(worker.device())
                                .map(device -> row(value.applyAsLong(device.memory()), "worker", worker.name()))));
    }

    private void byClass(String name, String description, Flow.View flow, ToIntFunction<Flow.Credit> value) {
        set(
                name,
                description,
                flow.stages().stream()
                        .flatMap(load -> load.credits().stream()
                                .map(credit -> row(
                                        value.applyAsInt(credit),
                                        "stage",
                                        ApiJson.word(load.stage()),
                                        "class",
                                        ApiJson.word(credit.work())))));
    }

    private void set(String name, String description, Stream<MultiGauge.Row<?>> rows) {
        gauges.computeIfAbsent(
                        name,
                        _ -> MultiGauge.builder("sluice." + name)
                                .description(description)
                                .register(registry))
                .register(rows.toList(), true);
    }

    private static MultiGauge.Row<?> row(boolean value, String... tags) {
        return row(value ? 1 : 0, tags);
    }

    private static MultiGauge.Row<?> row(Number value, String... tags) {
        return MultiGauge.Row.of(Tags.of(tags), value);
    }
}
