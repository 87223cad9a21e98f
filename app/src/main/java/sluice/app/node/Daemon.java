package sluice.app.node;

import static sluice.app.node.Waiting.within;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.app.cluster.ClusterProvers;
import sluice.app.cluster.Maintenance;
import sluice.app.config.ClusterSettings;
import sluice.app.config.Settings;
import sluice.cluster.MemberSettings;
import sluice.cluster.Membership;
import sluice.cluster.NodeRole;
import sluice.cluster.Standing;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.params.ParameterFolder;
import sluice.telemetry.admin.Administration;

/** The life of a serving node: it listens at once, reports ready when it is warm, and drains when told to stop. */
final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final String ALONE = "local";
    private static final Duration PULSE = Duration.ofMillis(250);

    private final Settings settings;
    private final ClusterSettings cluster;
    private final Wiring wiring;
    private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();
    private final CompletableFuture<Boolean> stoppedCleanly = new CompletableFuture<>();

    /** Absent where one process has every role, and nobody can join it. */
    private volatile @Nullable Membership membership;

    private List<Supervisor> children = List.of();

    Daemon(Settings settings, Wiring wiring) {
        this.settings = settings;
        this.cluster = settings.cluster();
        this.wiring = wiring;
    }

    /** Returns after SIGTERM or SIGINT. */
    void serve() throws IOException {
        Optional<MemberSettings> member = cluster.member();
        String name = member.map(MemberSettings::name).orElse(ALONE);
        try {
            try (var node = new NodeAssembly(name, settings, wiring)) {
                Preflight.check(settings, node.parameters()).forEach(LOG::warn);
                List<CircuitId> circuits = present(node.parameters().folder());
                List<DeviceSpec> apart = addParties(node);
                node.observer().serve(settings.http());
                try (Listener listener = listen(node)) {
                    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
                    start(node, member, apart);
                    node.observer().follow(children);
                    run(node, listener, circuits);
                    node.observer().stopping();
                    long deadline = System.nanoTime()
                            + settings.service().drainTimeout().toNanos();
                    if (listener != null) {
                        deadline = Handover.await(node.service(), deadline);
                        drainJobs(node.service(), listener, deadline);
                    }
                    if (member.isPresent()) {
                        drainWorkers(node.observer().administration(), name, deadline);
                    }
                } finally {
                    Supervisor.stop(children);
                }
            }
            stoppedCleanly.complete(true);
        } finally {
            stoppedCleanly.complete(false);
        }
    }

    /** The circuits that this node will serve. */
    private List<CircuitId> present(ParameterFolder folder) {
        Set<String> allowed = settings.workers().gpu().circuits();
        List<CircuitId> circuits = cluster.has(NodeRole.GPU) ? folder.circuits(allowed) : folder.keyedCircuits(allowed);
        if (!circuits.isEmpty()) {
            LOG.info("parameters in {}: {}", folder.path(), circuits);
        }
        return circuits;
    }

    /** Returns the devices that are to have processes of their own. */
    private List<DeviceSpec> addParties(NodeAssembly node) throws IOException {
        List<DeviceSpec> devices = cluster.has(NodeRole.GPU) ? chooseDevices() : List.of();
        boolean provesHere = cluster.cpuProcesses() == 0 && devices.stream().anyMatch(DeviceSpec.Cpu.class::isInstance);
        boolean hedges = cluster.has(NodeRole.GATEWAY) && cluster.winningHedge() && !provesHere;
        List<DeviceSpec> apart = provesHere ? List.of() : devices;
        if (cluster.has(NodeRole.GATEWAY)) {
            node.addGateway(settings.service().jobs());
        }
        if (provesHere) {
            node.addDevice(devices.getFirst().id(), devices.getFirst(), DeviceProcess::onFault);
        } else if (hedges) {
            node.addHedge();
        }
        if (cluster.has(NodeRole.SYNTH) && apart.isEmpty()) {
            node.addSynthesis();
        } else if (provesHere || hedges) {
            node.addWinningSynthesis();
        }
        return apart;
    }

    private List<DeviceSpec> chooseDevices() {
        Devices devices = Devices.choose(settings);
        LOG.info("proving on {}", devices);
        return devices.first() instanceof DeviceSpec.Cpu cpu
                ? Collections.nCopies(Math.max(1, cluster.cpuProcesses()), cpu)
                : devices.all();
    }

    private @Nullable Listener listen(NodeAssembly node) {
        if (!cluster.has(NodeRole.GATEWAY)) {
            return null;
        }
        boolean guarded = settings.service().listener().token().isPresent();
        Administration administration = node.observer().administration();
        return new Listener(
                settings,
                node.service(),
                new ClusterProvers(administration),
                List.of(Maintenance.service(administration, guarded)));
    }

    private void start(NodeAssembly node, Optional<MemberSettings> member, List<DeviceSpec> apart) {
        if (member.isEmpty() && apart.isEmpty()) {
            node.runAlone();
            return;
        }
        Membership joining = node.join(member.orElseGet(() -> MemberSettings.closed(ALONE, cluster.roles())));
        membership = joining;
        MemberSettings self = joining.settings();
        if (self.credentials().isEmpty()) {
            LOG.warn("no TLS: whoever can connect to {} can join this cluster", self.address());
        } else if (member.isPresent()) {
            LOG.info("{} meets other nodes at {}, over mutual TLS", self.name(), self.address());
        }
        if (!apart.isEmpty()) {
            Duration watchdog = settings.workers().gpu().watchdog();
            children = ChildSettings.forEach(apart, settings, self).stream()
                    .map(child -> new Supervisor(
                            child, wiring.mainClass(), watchdog, () -> joining.declareDead(child.name())))
                    .toList();
        }
    }

    /** Until it is told to stop. It throws if it cannot become ready. */
    private void run(NodeAssembly node, @Nullable Listener listener, List<CircuitId> circuits) {
        CompletableFuture<Void> warm = node.ready().thenRunAsync(() -> loadKeys(node, circuits));
        Membership member = membership;
        CompletableFuture<Void> joined = member == null ? CompletableFuture.completedFuture(null) : member.joined();
        boolean wasReady = false;
        do {
            boolean hasJoined = within(joined, Duration.ZERO);
            boolean ready = within(warm, Duration.ZERO) && hasJoined && Supervisor.ready(children);
            if (listener != null) {
                listener.follow(member == null ? Standing.INSIDE : member.standing(), ready);
            }
            if (ready && !wasReady) {
                wasReady = true;
                node.observer().ready();
                LOG.info("ready");
                Thread.ofPlatform().daemon().name("sluice-preload").start(node::preload);
            }
        } while (!within(stopAsked, PULSE));
    }

    private void loadKeys(NodeAssembly node, List<CircuitId> circuits) {
        if (cluster.has(NodeRole.GATEWAY)) {
            circuits.stream()
                    .filter(circuit -> circuit.kind() == ProofKind.WINNING_POST)
                    .forEach(node.service()::warmUp);
        }
    }

    private void drainJobs(ProvingService service, Listener listener, long deadline) {
        LOG.info(
                "draining {} jobs, for at most {} s",
                service.unfinishedJobs().size(),
                Duration.ofNanos(deadline - System.nanoTime()).toSeconds());
        // Calls come first: one that is still arriving is not yet a job.
        listener.drain(deadline);
        within(service.drain(), Duration.ofNanos(deadline - System.nanoTime()));
        LOG.info(
                "stopping, with {} jobs left for the next start",
                service.unfinishedJobs().size());
    }

    /** Lets this node's workers finish what they hold for other gateways. */
    private static void drainWorkers(Administration administration, String name, long deadline) {
        CompletableFuture<Void> finished = administration.finishWork(name);
        within(finished, Duration.ofNanos(deadline - System.nanoTime()));
        finished.cancel(false);
        LOG.info("leaving the cluster");
    }

    /** Holds the JVM open during the drain. Left to itself it would then exit with the signal's number. */
    private void stop() {
        stopAsked.complete(null);
        if (stoppedCleanly.join()) {
            Runtime.getRuntime().halt(0);
        }
    }
}
