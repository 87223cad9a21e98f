package sluice.app.node;

import io.grpc.ServerServiceDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.app.config.Settings;
import sluice.cluster.NodeAddress;
import sluice.cluster.Standing;
import sluice.gateway.ProvingService;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.GrpcServer;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.cuzk.ListeningSocket;
import sluice.gateway.cuzk.ProverPool;
import sluice.gateway.intake.Intake;
import sluice.groth16.SluiceException;

/**
 * A gateway's gRPC port, as its standing in the cluster changes. Curio ignores the health service, and moves to its next
 * address only when a connection ends and a new one is refused. So a stranded gateway closes the port, though it still
 * answers the calls that it holds. One thread uses this.
 */
final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(10);

    private final ListenerSettings settings;
    private final Intake intake;
    private final ProvingService service;
    private final ProverPool provers;
    private final List<ServerServiceDefinition> others;
    private final Duration patience;
    /** Those that no longer listen, and may still hold calls. */
    private final List<GrpcServer> retired = new ArrayList<>();

    private @Nullable GrpcServer current;
    private long lastNotStranded = System.nanoTime();

    Listener(Settings settings, ProvingService service, ProverPool provers, List<ServerServiceDefinition> others) {
        this.settings = settings.service().listener();
        this.intake = this.settings.newIntake(service);
        this.service = service;
        this.provers = provers;
        this.others = others;
        this.patience = settings.cluster().stepAside().orElse(remote(this.settings) ? USUAL_PATIENCE : Duration.ZERO);
        open();
    }

    /** To be called a few times a second. */
    void follow(Standing standing, boolean warm) {
        if (standing != Standing.STRANDED || patience.isZero()) {
            lastNotStranded = System.nanoTime();
            reopenIfClosed();
        } else if (current != null && System.nanoTime() - lastNotStranded >= patience.toNanos()) {
            LOG.warn("cut off from the cluster: no longer listening, so that clients try another gateway");
            shutdown();
        }
        if (current != null) {
            current.setReady(warm && standing == Standing.INSIDE);
        }
        List<GrpcServer> idle = retired.stream()
                .filter(server -> server.awaitCalls(Duration.ZERO))
                .toList();
        idle.forEach(GrpcServer::close);
        retired.removeAll(idle);
    }

    /** Takes no new calls, and waits until those that have begun are answered, or until a time by the nano clock. */
    void drain(long deadline) {
        shutdown();
        retired.forEach(server -> server.awaitCalls(Duration.ofNanos(deadline - System.nanoTime())));
    }

    @Override
    public void close() {
        shutdown();
        retired.forEach(GrpcServer::close);
    }

    private void open() {
        current = GrpcServer.start(settings, intake, service, provers, others);
        LOG.info("listening on {}", current.endpoint());
    }

    private void reopenIfClosed() {
        if (current == null) {
            try {
                open();
            } catch (SluiceException e) {
                LOG.error("{}; trying again", e.getMessage());
            }
        }
    }

    private void shutdown() {
        if (current != null) {
            current.shutdown();
            retired.add(current);
            current = null;
        }
    }

    private static boolean remote(ListenerSettings settings) {
        return !ListeningSocket.isInherited() // Nothing can make such a socket refuse.
                && settings.endpoint() instanceof Endpoint.Tcp tcp
                && !new NodeAddress(tcp.host(), tcp.port()).resolve().isLoopbackAddress();
    }
}
