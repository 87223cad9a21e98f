package sluice.gateway.lotus;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.CircuitId;
import sluice.gateway.ProvingService;
import sluice.gateway.lotus.miner.MinerApi;
import sluice.gateway.lotus.miner.StorageWatch;
import sluice.gateway.lotus.port.AdminTokens;
import sluice.gateway.lotus.port.WorkerPort;
import sluice.groth16.SluiceException;

/** Everything that a gateway does for one miner. It keeps its registrations up through restarts of either side. */
final class Attachment implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

    @FunctionalInterface
    private interface Chore {
        void run() throws InterruptedException;
    }

    private final LotusSettings settings;
    private final MinerApi miner;
    private final WorkerUrls urls;
    private final AdminTokens tokens;
    private final StorageWatch storage;
    private final Deliveries deliveries;
    private final SealingCalls sealing;
    private final List<Registration> registrations = new ArrayList<>();
    private final Function<CircuitId, Optional<String>> whyUnprovable;
    private final Executor threads;
    private final Pace pace;

    private volatile MinerApi.@Nullable Actor actor;
    private volatile boolean inTouch;
    private String session = "";

    Attachment(
            LotusSettings settings,
            LotusSettings.Miner entry,
            ProvingService service,
            Function<CircuitId, Optional<String>> whyUnprovable,
            Executor threads,
            Pace pace) {
        this.settings = settings;
        this.whyUnprovable = whyUnprovable;
        this.threads = threads;
        this.pace = pace;
        miner = new MinerApi(entry.api());
        urls = new WorkerUrls(settings, miner.address());
        tokens = new AdminTokens(miner);
        storage = new StorageWatch(miner.storage());
        deliveries = new Deliveries(miner, service, threads, pace);
        sealing = new SealingCalls(miner.toString(), service, deliveries, pace, urls::mark);
        entry.tasks().stream()
                .sorted()
                .collect(Collectors.groupingBy(LotusTask::scheduler, TreeMap::new, Collectors.toList()))
                .values()
                .forEach(tasks -> {
                    boolean post = tasks.getFirst().kind().isPost();
                    TaskRunner runner =
                            post ? new PostCalls(miner.storage(), storage, service, settings, pace) : sealing;
                    // The miner counts all PoSts as one, and fails a WinningPoSt that finds no worker free.
                    int atOnce = post ? 0 : settings.sealingAtOnce();
                    registrations.add(new Registration(miner, tasks, runner, this::obstacle, atOnce));
                });
    }

    Map<String, WorkerPort.Route> routes() {
        Map<String, WorkerPort.Route> routes = new HashMap<>(WayBack.route(urls, tokens));
        registrations.forEach(one -> routes.put(urls.path(one.scheduler()), new WorkerPort.Route(tokens, one)));
        return routes;
    }

    void start() {
        repeat("work for", this::keepUp, pace::poll);
        if (registrations.stream().anyMatch(Registration::isPost)) {
            repeat(
                    "check the storage of",
                    this::lookAtStorage,
                    () -> storage.obstacle().isPresent() ? pace.poll() : pace.storagePoll());
        }
    }

    boolean isServing(LotusTask task) {
        return inTouch && registrations.stream().anyMatch(one -> one.isServing(task));
    }

    void leave(boolean postToo) {
        sealing.stopWaiting();
        registrations.stream().filter(one -> postToo || !one.isPost()).forEach(Registration::leave);
    }

    /** Whether the miner has yet to hear of a goodbye, or to get a proof that is ready. */
    boolean busy() {
        return inTouch && (deliveries.busy() || registrations.stream().anyMatch(Registration::isEnabled));
    }

    @Override
    public void close() {
        miner.close();
    }

    private Optional<String> obstacle(LotusTask task) {
        MinerApi.Actor known = actor;
        return known == null
                ? Optional.of("the miner has yet to say its sector size")
                : whyUnprovable.apply(new CircuitId(task.kind(), known.size()));
    }

    private void keepUp() throws InterruptedException {
        String now;
        try {
            now = miner.session();
            inTouch = true;
        } catch (SluiceException e) {
            inTouch = false;
            throw e;
        }
        if (!now.equals(session)) {
            attach();
            session = now;
        }
        for (Registration registration : registrations) {
            registration.keepUp(urls.url(registration.scheduler()));
        }
    }

    private void attach() throws InterruptedException {
        tokens.forget();
        registrations.forEach(Registration::forgotten);
        String version = miner.version();
        MinerApi.Actor found = miner.actor();
        actor = found;
        deliveries.resume(address -> isOwedHere(address, found));
        deliveries.failLostCalls(call -> call.id().getMostSignificantBits() == urls.mark());
        LOG.info(
                "Miner {} at {} runs Lotus {}, with {} sectors",
                found.address(),
                miner,
                version,
                found.size().title());
    }

    /** An answer for an address that is no longer in the settings follows its actor. */
    private boolean isOwedHere(ReturnAddress address, MinerApi.Actor found) {
        return address.call().sector().miner() == found.id()
                && (address.miner().equals(miner.toString())
                        || settings.miners().stream()
                                .noneMatch(other -> other.api().toString().equals(address.miner())));
    }

    private void lookAtStorage() throws InterruptedException {
        if (inTouch) {
            storage.look();
        }
    }

    /** Until the gateway stops. A failure is logged when it is new. */
    private void repeat(String what, Chore chore, Supplier<Duration> pause) {
        threads.execute(() -> {
            String logged = "";
            try {
                while (true) {
                    try {
                        chore.run();
                        logged = "";
                    } catch (RuntimeException e) {
                        String why = e instanceof SluiceException ? String.valueOf(e.getMessage()) : e.toString();
                        if (!why.equals(logged)) {
                            LOG.warn("Cannot {} the miner at {}: {}", what, miner, why);
                        }
                        logged = why;
                    }
                    Thread.sleep(pause.get());
                }
            } catch (InterruptedException _) {
                // The gateway has stopped.
            }
        });
    }
}
