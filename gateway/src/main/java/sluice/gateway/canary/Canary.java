package sluice.gateway.canary;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.actors.model.Held;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.upstream.Route;
import sluice.gateway.upstream.Router;
import sluice.groth16.SluiceException;

/**
 * Sends a made-up PoSt of each circuit through a gateway's own port now and then, so that a fault shows before a real one
 * meets it. One runs at a time, on this object's thread, and never beside a real PoSt.
 */
public final class Canary implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Canary.class);
    private static final long PULSE_MILLIS = 500;

    /** What it needs of the node around it. None of this may wait for another node. */
    public interface Site {
        /**
         * A new connection to the gateway's port, on which every call is a canary's.
         *
         * @throws SluiceException if the port is closed
         */
        EngineClient connect();

        /** The whole cluster's, as last heard. */
        List<GpuStatus> devices();

        /** They may all be served by one device, so they divide the share. */
        int gateways();
    }

    private final CanarySettings settings;
    private final ProvingService service;
    private final Optional<Router> router;
    private final Site site;
    private final Map<CircuitId, CanarySchedule> schedules =
            new ConcurrentSkipListMap<>(Comparator.comparing(CircuitId::toString));
    private final Thread thread =
            Thread.ofPlatform().daemon().name("sluice-canary").unstarted(this::live);

    public Canary(CanarySettings settings, ProvingService service, Optional<Router> router, Site site) {
        this.settings = settings;
        this.service = service;
        this.router = router;
        this.site = site;
    }

    public void start() {
        thread.start();
    }

    /** Any thread may ask. */
    public List<CanaryStatus> statuses() {
        return schedules.values().stream()
                .map(one -> one.status(Threads.steadyMillis()))
                .toList();
    }

    /** Cancels the one that is running, and does not wait for it. */
    @Override
    public void close() {
        thread.interrupt();
    }

    static boolean isPost(Held held) {
        return held.work() != WorkClass.SEALING;
    }

    private void live() {
        try {
            while (true) {
                service.readiness().ifPresent(this::follow);
                for (var entry : schedules.entrySet()) {
                    if (isTurnOf(entry.getValue())) {
                        send(entry.getKey(), entry.getValue());
                    }
                }
                Thread.sleep(PULSE_MILLIS);
            }
        } catch (InterruptedException _) {
            // The node is stopping.
        }
    }

    /** A kind that is left wholly to the upstream has none, since that daemon may need the same card. */
    private void follow(List<Readiness> expected) {
        List<CircuitId> circuits = expected.stream()
                .map(Readiness::circuit)
                .filter(circuit -> circuit.kind().isPost())
                .filter(circuit -> router.filter(own -> own.routes().boldest(circuit.kind()) == Route.UPSTREAM)
                        .isEmpty())
                .toList();
        schedules.keySet().retainAll(circuits);
        for (CircuitId circuit : circuits) {
            schedules.computeIfAbsent(
                    circuit,
                    _ -> new CanarySchedule(
                            circuit.toString(), settings.interval(circuit.kind()), Threads.steadyMillis()));
        }
    }

    private boolean isTurnOf(CanarySchedule schedule) {
        return schedule.isDue(Threads.steadyMillis(), false)
                && !busyWith(ProofKind::isPost, Canary::isPost)
                && schedule.isDue(Threads.steadyMillis(), busyWith(_ -> true, _ -> true));
    }

    private boolean busyWith(Predicate<ProofKind> kinds, Predicate<Held> attempts) {
        return upstreamHas(kinds)
                || service.unfinishedJobs().stream()
                        .map(JobView::info)
                        .anyMatch(job -> kinds.test(job.kind()) && !job.canary())
                || site.devices().stream()
                        .flatMap(device -> device.held().stream())
                        .anyMatch(attempts);
    }

    private boolean upstreamHas(Predicate<ProofKind> kinds) {
        return router.filter(own -> own.busyWith(kinds)).isPresent();
    }

    private void send(CircuitId circuit, CanarySchedule schedule) throws InterruptedException {
        CanaryStatus before = schedule.status(Threads.steadyMillis());
        Flight.Ending ending = fly(circuit);
        long alike = schedules.keySet().stream()
                .filter(other -> other.kind() == circuit.kind())
                .count();
        schedule.record(
                ending,
                settings.shareOf(circuit.kind()) / alike / Math.max(1, site.gateways()),
                Threads.steadyMillis());
        if (ending.verdict() == Flight.Verdict.FAILED && !ending.reason().equals(before.reason())) {
            LOG.warn("The canary of {} failed: {}", circuit, ending.reason());
        } else if (ending.verdict() == Flight.Verdict.PASSED && before.state() != CanaryStatus.State.PASSED) {
            LOG.info("The canary of {} passed", circuit);
        }
    }

    private Flight.Ending fly(CircuitId circuit) throws InterruptedException {
        try (EngineClient client = site.connect()) {
            return new Flight(circuit, service, site::devices, () -> upstreamHas(ProofKind::isPost))
                    .run(client, Flight.limit(circuit.kind()));
        } catch (SluiceException e) {
            return new Flight.Ending(Flight.Verdict.FAILED, String.valueOf(e.getMessage()), 0);
        } catch (RuntimeException e) {
            LOG.error("The canary of {} met a bug", circuit, e);
            return new Flight.Ending(Flight.Verdict.FAILED, "internal error: " + e, 0);
        }
    }
}
