package sluice.app.node;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.AdminClient;
import sluice.actors.NodeRuntime;
import sluice.actors.protocol.Action;
import sluice.actors.protocol.ControlResult;
import sluice.app.cli.Version;
import sluice.app.config.Settings;
import sluice.app.dashboard.NodeStatus;
import sluice.cluster.MemberSettings;
import sluice.cluster.Membership;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.GatewaySettings;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.upstream.Router;
import sluice.gpu.GpuSettings;
import sluice.gpu.GpuWorker;
import sluice.groth16.prover.Backend;
import sluice.params.ParameterStore;
import sluice.synth.FilecoinSynthesizer;
import sluice.synth.SynthSettings;
import sluice.synth.SynthesisWorker;

/** The parties of one process. Add them, and then either {@link #runAlone} or {@link #join}. */
final class NodeAssembly implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeAssembly.class);
    private static final Duration LISTING_DELAY = Duration.ofMillis(200);

    /** What has been started, the latest first. */
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private final Settings settings;
    private final Wiring wiring;
    private final NodeRuntime runtime;
    private final NodeStatus observer;
    private final ParameterStore parameters;
    private final FolderCircuits circuits;
    private final List<String> devices = new ArrayList<>();
    private @Nullable ProvingService service;
    private Optional<Router> router = Optional.empty();

    NodeAssembly(String name, Settings settings, Wiring wiring) {
        this(name, UUID.randomUUID().toString(), settings, wiring);
    }

    NodeAssembly(String name, String process, Settings settings, Wiring wiring) {
        this.wiring = wiring;
        this.settings = settings;
        this.runtime = new NodeRuntime(
                name, process, settings.timing(), settings.cluster().chunkBytes(), wiring.link());
        this.parameters = settings.params().newStore();
        this.circuits = FolderCircuits.of(settings, parameters);
        this.observer = new NodeStatus(name, runtime);
        closers.push(runtime::close);
    }

    /**
     * Every role in one process. It returns as soon as jobs can be submitted, and holds them until it is {@link #ready}.
     *
     * @param onDeviceFault is told when a device has failed in a way that only a new process can clear
     */
    static NodeAssembly whole(Settings settings, GatewaySettings jobs, Devices devices, Consumer<String> onDeviceFault)
            throws IOException {
        var node = new NodeAssembly("local", settings, Wiring.PLAIN);
        try {
            node.addGateway(jobs);
            List<GpuSettings> shares = HostShares.of(settings, devices.all(), node.circuits);
            for (int i = 0; i < shares.size(); i++) {
                DeviceSpec device = devices.all().get(i);
                node.addWorker(device.id(), device, shares.get(i), onDeviceFault);
            }
            node.addSynthesis(settings.workers().synthesis());
            node.runAlone();
            return node;
        } catch (IOException | RuntimeException e) {
            node.close();
            throw e;
        }
    }

    /** Those of a device's process. */
    void addActorsOf(ChildSettings child, DeviceSpec device, Consumer<String> onFault) {
        addDevice("device", device, onFault);
        if (child.roles().contains(NodeRole.SYNTH)) {
            addSynthesis();
        } else {
            addWinningSynthesis();
        }
    }

    void addGateway(GatewaySettings jobs) throws IOException {
        service = ProvingService.open(jobs, runtime, settings.service().dispatch(), parameters);
        closers.push(service::close);
        // A node that keeps no jobs lives for one command, and has no port.
        router = jobs.dataDir()
                .flatMap(folder ->
                        settings.service().upstream().map(upstream -> new Router(upstream, service(), folder)));
        router.ifPresent(own -> closers.push(own::close));
        observer.follow(service, jobs, router);
    }

    /** The one device of this process, with the whole of its budget. */
    void addDevice(String name, DeviceSpec device, Consumer<String> onFault) {
        addWorker(name, device, settings.workers().gpu(), onFault);
        devices.add(runtime.nameOf(name));
    }

    /** A CPU prover for WinningPoSt alone, so that a block is not lost with a device or with the network. */
    void addHedge() {
        if (!winningCircuits().isEmpty()) {
            var cpu = new DeviceSpec.Cpu(settings.devices().cpuThreads());
            var _ = GpuWorker.renewing(
                    runtime,
                    "hedge",
                    () -> wiring.backend().apply(cpu.open()),
                    circuits,
                    settings.workers()
                            .gpu()
                            .withCircuits(winningCircuits())
                            .withKeep(Set.of())
                            .asHedge());
        }
    }

    /** For every circuit that this node may serve, and for other nodes too if it has the buffers. */
    void addSynthesis() {
        GpuSettings gpu = settings.workers().gpu();
        long buffers = settings.cluster()
                .witnessBuffers()
                .orElse(settings.cluster().has(NodeRole.GPU) ? 0 : gpu.hostBytes() + gpu.slotBytes());
        addSynthesis(settings.workers().synthesis().withBufferBytes(buffers).withCircuits(gpu.circuits()));
    }

    /** WinningPoSt is synthesised beside its prover even without the synth role, so that it needs no other node. */
    void addWinningSynthesis() {
        if (!winningCircuits().isEmpty()) {
            addSynthesis(settings.workers().synthesis().withCircuits(winningCircuits()));
        }
    }

    /** With a Coordinator of its own, and no port. */
    void runAlone() {
        ActorSystem<Void> system =
                ActorSystem.create(runtime.standalone(), "sluice", ConfigFactory.load(settings.config()));
        closers.push(() -> {
            system.terminate();
            system.getWhenTerminated().toCompletableFuture().join();
        });
    }

    /** It touches nothing else of the node, so it may run while parties are being added. */
    Membership listen(MemberSettings member) {
        return new Membership(runtime, member, Version.RELEASE, settings.config());
    }

    Membership join(MemberSettings member) {
        return join(listen(member));
    }

    Membership join(Membership listening) {
        Membership membership = listening.start();
        closers.push(membership::close);
        observer.follow(membership);
        return membership;
    }

    /** Only a node with a gateway has one. */
    ProvingService service() {
        return requireNonNull(service);
    }

    /** Only a gateway with an upstream has one. */
    Optional<Router> router() {
        return router;
    }

    /** This process's one store. */
    ParameterStore parameters() {
        return parameters;
    }

    NodeStatus observer() {
        return observer;
    }

    AdminClient admin() {
        return runtime.admin();
    }

    /** Completes when the kept circuits are loaded and warm. */
    CompletableFuture<Void> ready() {
        return runtime.ready();
    }

    /** Tells the gateways that this process's end was ordered, so that no job is blamed for it. */
    void announceStop() {
        runtime.announceStop(runtime.process()).join();
    }

    /** Loads on this process's device what the settings ask for. It blocks meanwhile. */
    void preload() {
        for (String device : devices) {
            for (String circuit : settings.workers().preload()) {
                String error = preload(device, circuit).error();
                if (!error.isEmpty()) {
                    LOG.warn("{} could not preload {}: {}", device, circuit, error);
                }
            }
        }
    }

    @Override
    public void close() {
        observer.close();
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private ControlResult preload(String device, String circuit) {
        while (true) {
            List<ControlResult> results =
                    admin().control(device, Action.PRELOAD, circuit).join();
            if (!results.isEmpty()) {
                return results.getFirst();
            }
            LockSupport.parkNanos(LISTING_DELAY.toNanos()); // Its actor is not listed yet.
        }
    }

    private void addWorker(String name, DeviceSpec device, GpuSettings share, Consumer<String> onFault) {
        Backend backend = wiring.backend().apply(device.open());
        closers.addLast(backend::close); // After the site, whose worker uses it.
        var _ = new GpuWorker(runtime, name, backend, circuits, share.withFallback(device.fallback()), onFault);
    }

    private void addSynthesis(SynthSettings synthesis) {
        var _ = new SynthesisWorker(runtime, synthesis, new FilecoinSynthesizer(JobInfo::workOf));
    }

    private Set<String> winningCircuits() {
        Set<String> allowed = settings.workers().gpu().circuits();
        return CircuitId.all().stream()
                .filter(circuit -> circuit.kind() == ProofKind.WINNING_POST)
                .map(CircuitId::toString)
                .filter(circuit -> allowed.isEmpty() || allowed.contains(circuit))
                .collect(Collectors.toSet());
    }
}
