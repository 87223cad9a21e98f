package sluice.app.node;

import io.grpc.ServerServiceDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.app.config.LotusOptions;
import sluice.app.config.Settings;
import sluice.cluster.NodeAddress;
import sluice.cluster.Standing;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.cuzk.Forwarding;
import sluice.gateway.cuzk.GrpcServer;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.cuzk.ListeningSocket;
import sluice.gateway.cuzk.ProverPool;
import sluice.gateway.intake.Intake;
import sluice.gateway.lotus.LotusWorker;
import sluice.gateway.upstream.Router;
import sluice.groth16.SluiceException;

/**
 * A gateway's gRPC port. Curio ignores the health service, and moves to its next address only when a connection ends and
 * a new one is refused. So a gateway steps aside by closing its port, though it still answers the calls that it holds.
 * With nowhere else to go, Curio would spend all of a PoSt's tries on a closed port, so then it stays open.
 * One thread uses this, and calls {@link #serve} or {@link #windDown} a few times a second.
 */
final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(10);

    private final ListenerSettings settings;
    private final Intake intake;
    private final ProvingService service;
    private final ProverPool provers;
    private final Optional<Router> router;
    private final List<ServerServiceDefinition> others;
    /** Whether Curio could have another address, and would go to it if this port closed. */
    private final boolean canStepAside;
    /** How long it stays open while it is stranded. Zero is for ever. */
    private final Duration patience;
    /** Those that no longer listen, and may still hold calls. */
    private final List<GrpcServer> retired = new ArrayList<>();

    private final Optional<LotusWorker> lotus;

    private volatile @Nullable GrpcServer current;
    private long lastNotStranded = System.nanoTime();

    Listener(
            Settings settings,
            ProvingService service,
            ProverPool provers,
            Optional<Router> router,
            List<ServerServiceDefinition> others) {
        this.settings = settings.service().listener();
        this.intake = this.settings.newIntake(service);
        this.service = service;
        this.provers = provers;
        this.router = router;
        this.others = others;
        Optional<Duration> stepAside = settings.cluster().stepAside();
        this.canStepAside = !ListeningSocket.isInherited() // Nothing can make such a socket refuse.
                && (stepAside.filter(Duration::isPositive).isPresent() || remote(this.settings.endpoint()));
        this.patience = stepAside.orElse(USUAL_PATIENCE);
        open();
        this.lotus = LotusOptions.read(settings).map(miners -> LotusWorker.start(miners, intake, service));
    }

    void serve(Standing standing, boolean warm) {
        boolean needsCluster = router.map(Router::needsProvers).orElse(true);
        if (standing != Standing.STRANDED || patience.isZero() || !needsCluster) {
            lastNotStranded = System.nanoTime();
        }
        boolean stranded = patience.isPositive() && System.nanoTime() - lastNotStranded >= patience.toNanos();
        follow(stranded, "cut off from the cluster", warm && standing == Standing.INSIDE);
    }

    /** While it stays open it takes PoSt and holds new sealing, which would keep the stop from ever ending. */
    void windDown(boolean anotherIsReady) {
        follow(anotherIsReady, "stopping", false);
        lotus.ifPresent(LotusWorker::leaveSealing);
        intake.holdSealing(current != null);
    }

    /** The gateway's other door, which shares this one's limits. */
    Optional<LotusWorker> lotus() {
        return lotus;
    }

    /** Whether a request of these kinds is on its way in, and so is not yet a job. */
    boolean receiving(Predicate<ProofKind> kinds) {
        return Arrays.stream(ProofKind.values()).filter(kinds).anyMatch(intake::receiving);
    }

    /** Any thread may call this. */
    EngineClient connectCanary() {
        GrpcServer port = current;
        if (port == null) {
            throw new SluiceException("the gateway's port is closed");
        }
        return port.connectCanary();
    }

    /** Takes no new calls. */
    void shutdown() {
        if (current != null) {
            current.shutdown();
            retired.add(current);
            current = null;
        }
    }

    @Override
    public void close() {
        shutdown();
        lotus.ifPresent(LotusWorker::close);
        retired.forEach(GrpcServer::close);
    }

    private void follow(boolean betterElsewhere, String why, boolean ready) {
        if (!betterElsewhere || !canStepAside) {
            reopenIfClosed();
        } else if (current != null) {
            LOG.warn("{}: no longer listening, so that clients try another gateway", why);
            shutdown();
        }
        if (current != null) {
            current.setReady(ready);
        }
        List<GrpcServer> idle = retired.stream()
                .filter(server -> server.awaitCalls(Duration.ZERO))
                .toList();
        idle.forEach(GrpcServer::close);
        retired.removeAll(idle);
    }

    private void open() {
        Forwarding forwarding = router.isPresent() ? router.get() : Forwarding.NONE;
        current = GrpcServer.start(settings, intake, service, provers, forwarding, others);
        LOG.info("listening on {}", current.endpoint());
    }

    private void reopenIfClosed() {
        if (current == null) {
            try {
                open();
            } catch (SluiceException e) {
                intake.refusals().write("listen", e.getMessage() + "; trying again");
            }
        }
    }

    private static boolean remote(Endpoint endpoint) {
        return endpoint instanceof Endpoint.Tcp tcp
                && !new NodeAddress(tcp.host(), tcp.port()).resolve().isLoopbackAddress();
    }
}
