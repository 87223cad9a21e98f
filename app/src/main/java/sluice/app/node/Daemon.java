package sluice.app.node;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.protocol.ControlResult;
import sluice.app.config.Settings;
import sluice.app.params.ParameterFolder;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.gateway.grpc.GrpcServer;

/** The life of a serving node: it listens at once, reports ready when it is warm, and drains when told to stop. */
final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final int DEVICE_FAULT = 70;

    private final Settings settings;
    private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();
    private final CompletableFuture<Boolean> stoppedCleanly = new CompletableFuture<>();

    Daemon(Settings settings) {
        this.settings = settings;
    }

    /** Returns after SIGTERM or SIGINT. */
    void serve() throws IOException {
        List<CircuitId> circuits = checkParameters();
        Devices devices = Devices.choose(settings);
        LOG.info("proving on {}", devices);
        try {
            try (var node = new Node(settings, settings.service().jobs(), devices, Daemon::onDeviceFault);
                    var server = GrpcServer.start(settings.service().listener(), node.service())) {
                Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
                LOG.info("listening on {}", server.endpoint());
                var warm = node.ready().thenRunAsync(() -> warmUp(node.service(), server, circuits));
                warm.thenCompose(_ -> stopAsked)
                        .acceptEither(stopAsked, _ -> {})
                        .join();
                drain(node.service(), server);
            }
            stoppedCleanly.complete(true);
        } finally {
            stoppedCleanly.complete(false);
        }
    }

    /** The circuits that this node will serve. A file that is merely damaged fails only its own circuit's jobs. */
    private List<CircuitId> checkParameters() throws IOException {
        var folder = new ParameterFolder(settings.params().dir());
        List<CircuitId> circuits = folder.circuits(settings.workers().gpu().circuits());
        if (circuits.isEmpty()) {
            LOG.warn(
                    "{} has no parameters: every job will fail until 'sluice params fetch' brings them", folder.path());
        } else {
            LOG.info("parameters in {}: {}", folder.path(), circuits);
        }
        if (settings.params().allowTest()) {
            LOG.warn("test parameters are allowed: proofs made with them fail on chain");
        } else {
            for (CircuitId circuit : circuits) {
                folder.requireOfficial(circuit);
            }
        }
        return circuits;
    }

    private void warmUp(ProvingService service, GrpcServer server, List<CircuitId> circuits) {
        circuits.stream()
                .filter(circuit -> circuit.kind() == ProofKind.WINNING_POST)
                .forEach(service::loadKey);
        server.setReady(true);
        LOG.info("ready");
        for (String circuit : settings.workers().preload()) {
            for (ControlResult result : service.operator().preload(circuit).join()) {
                if (!result.error().isEmpty()) {
                    LOG.warn("{} could not preload {}: {}", result.worker(), circuit, result.error());
                }
            }
        }
    }

    private void drain(ProvingService service, GrpcServer server) {
        Duration limit = settings.service().drainTimeout();
        long deadline = System.nanoTime() + limit.toNanos();
        LOG.info("draining {} jobs, for at most {} s", service.unfinishedJobs().size(), limit.toSeconds());
        server.shutdown();
        // Calls come first: one that is still arriving is not yet a job.
        server.awaitCalls(limit);
        service.drain()
                .thenApply(_ -> true)
                .completeOnTimeout(false, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
        LOG.info(
                "stopping, with {} jobs left for the next start",
                service.unfinishedJobs().size());
    }

    /** Holds the JVM open during the drain. Left to itself it would then exit with the signal's number. */
    private void stop() {
        stopAsked.complete(null);
        if (stoppedCleanly.join()) {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void onDeviceFault(String reason) {
        LOG.error("{}; stopping, since only a new process can use the device. Accepted jobs are kept", reason);
        Runtime.getRuntime().halt(DEVICE_FAULT);
    }
}
