package sluice.gateway.lotus;

import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.CircuitId;
import sluice.gateway.ProvingService;
import sluice.gateway.intake.Intake;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.lotus.port.WorkerPort;
import sluice.groth16.SluiceException;

/** The front door for lotus-miners: to each of them, a gateway is what {@code lotus-worker} would be. */
public final class LotusWorker implements AutoCloseable {
    /** How long to wait after {@link #leave}: one of the miner's heartbeats, and a PoSt that came just before it. */
    public static final Duration GOODBYE = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(LotusWorker.class);

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Attachment> miners = new ArrayList<>();
    private final WorkerPort port;

    LotusWorker(
            LotusSettings settings,
            Intake intake,
            ProvingService service,
            Function<CircuitId, Optional<String>> whyUnprovable,
            Pace pace) {
        Map<String, WorkerPort.Route> routes = new HashMap<>();
        for (LotusSettings.Miner entry : settings.miners()) {
            var miner = new Attachment(settings, entry, service, whyUnprovable, threads, pace);
            miners.add(miner);
            routes.putAll(miner.routes());
            for (LotusTask task : entry.tasks()) {
                Gauge.builder("sluice.lotus.serving", () -> miner.isServing(task) ? 1 : 0)
                        .description("Whether a lotus-miner can send this task here now")
                        .tags("miner", entry.api().toString(), "task", task.toString())
                        .register(service.metrics().registry());
            }
        }
        try {
            port = new WorkerPort(settings.listen(), intake, routes);
        } catch (IOException e) {
            miners.forEach(Attachment::close);
            throw new SluiceException("cannot listen on " + settings.listen() + ": " + e.getMessage(), e);
        }
        LOG.info("waiting for lotus-miners' calls on {}", settings.listen());
        miners.forEach(Attachment::start);
    }

    /** Listens at once. A miner that is down is attached when it is up. */
    public static LotusWorker start(LotusSettings settings, Intake intake, ProvingService service) {
        return new LotusWorker(settings, intake, service, circuit -> whyUnprovable(service, circuit), Pace.USUAL);
    }

    /** The first step of a stop. Calls that are on their way are still stored, and PoSt is still served. */
    public void leaveSealing() {
        port.stopHolding();
        miners.forEach(miner -> miner.leave(false));
    }

    /** The last step. A miner hears of it within ten seconds, and is served until then. */
    public void leave() {
        port.stopHolding();
        miners.forEach(miner -> miner.leave(true));
    }

    /** After {@link #leave}: whether to close now could fail a miner's call, or keep a finished proof from it. */
    public boolean busy() {
        return port.busy() || miners.stream().anyMatch(Attachment::busy);
    }

    /** Answers that are still owed are delivered after the next start. */
    @Override
    public void close() {
        port.close();
        threads.shutdownNow();
        threads.close();
        miners.forEach(Attachment::close);
    }

    private static Optional<String> whyUnprovable(ProvingService service, CircuitId circuit) {
        Optional<List<Readiness>> known = service.readiness();
        if (known.isEmpty()) {
            return Optional.of("the provers have yet to report");
        }
        return Readiness.find(known.get(), circuit.toString())
                .map(Readiness::obstacle)
                .orElse(Optional.of("it has no parameters here, or is in params.not-needed"))
                .map(why -> circuit + " cannot be proved: " + why);
    }
}
