package sluice.telemetry.chain;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Arrival;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.ChainReport;

/**
 * A gateway's knowledge of its miners' deadlines. All that waits for the chain does so on threads of its own, and a
 * request only leaves a note here, so proving never depends on it. A gateway that reads no chain has one too, to tell
 * the others of its requests. Any thread may call it.
 */
public final class ChainClock implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChainClock.class);
    private static final Duration BETWEEN_POLLS = Duration.ofSeconds(3);
    private static final Duration BETWEEN_PRELOADS = Duration.ofSeconds(1);
    private static final int MOST_UNAUDITED = 64;
    private static final int MOST_MINERS_HEARD = 256;

    /** Longer than from a challenge to its deadline's close. */
    private static final long REQUEST_TOLD_MILLIS = 3_600_000;

    private record Followed(MinerWatch watch, SectorAudit audit) {
        ChainReport.Miner report() {
            return watch.report(audit.report());
        }
    }

    private record Unaudited(Followed miner, Arrival arrival) {}

    @FunctionalInterface
    private interface Step {
        void run() throws InterruptedException;
    }

    private final ChainSettings settings;
    private final ClusterModel model;
    private final LongSupplier clock;
    private final List<ChainNode> nodes;
    private final Map<Long, Followed> miners = new LinkedHashMap<>();
    private final BlockingQueue<Unaudited> unaudited = new ArrayBlockingQueue<>(MOST_UNAUDITED);
    private final Cache<Long, Long> lastRequests =
            CacheBuilder.newBuilder().maximumSize(MOST_MINERS_HEARD).build();
    private final List<Thread> threads = new ArrayList<>();

    /** The clock gives milliseconds since 1970. Nothing is read until {@link #start}. */
    public ChainClock(ChainSettings settings, ClusterModel model, LongSupplier clock) {
        this.settings = settings;
        this.model = model;
        this.clock = clock;
        this.nodes = settings.nodes().stream().map(ChainNode::new).toList();
        for (long miner : settings.miners()) {
            var watch = new MinerWatch(miner, nodes, settings.patience(), clock);
            miners.put(miner, new Followed(watch, new SectorAudit(watch.miner(), clock)));
        }
    }

    /** It preloads only for a miner whose WindowPoSt is {@code provedHere}: the card may be the upstream's otherwise. */
    public synchronized void start(Administration administration, LongPredicate provedHere) {
        if (miners.isEmpty()) {
            return;
        }
        LOG.info(
                "following {} on the chain at {}",
                settings.miners().stream().map(MinerId::address).toList(),
                nodes);
        for (Followed miner : miners.values()) {
            repeat(miner.watch.miner(), BETWEEN_POLLS, () -> miner.watch.poll(otherGateways()));
        }
        repeat("audit", Duration.ZERO, () -> audit(unaudited.take()));
        settings.preload()
                .map(lead -> new Preloader(
                        lead,
                        (device, circuit, caller) ->
                                administration.order(Administration.Verb.PRELOAD, device, circuit, caller)))
                .ifPresent(preloader -> repeat("preload", BETWEEN_PRELOADS, () -> preload(preloader, provedHere)));
    }

    /** It returns at once. */
    public void hear(Arrival arrival) {
        Followed miner = miners.get(arrival.miner());
        if (arrival.kind() == ProofKind.WINDOW_POST) {
            lastRequests.put(arrival.miner(), clock.getAsLong());
            if (miner != null) {
                miner.watch.hear(arrival);
            }
        }
        if (miner != null && !unaudited.offer(new Unaudited(miner, arrival))) {
            miner.audit.skip(arrival);
        }
    }

    public ChainReport report() {
        long since = clock.getAsLong() - REQUEST_TOLD_MILLIS;
        return new ChainReport(
                miners.values().stream().map(Followed::report).toList(),
                lastRequests.asMap().entrySet().stream()
                        .filter(request -> request.getValue() > since)
                        .map(request -> new ChainReport.Request(MinerId.address(request.getKey()), request.getValue()))
                        .toList());
    }

    @Override
    public synchronized void close() {
        threads.forEach(Thread::interrupt);
        nodes.forEach(ChainNode::close);
    }

    /** What the threads do, once and on the caller's. */
    void step() throws InterruptedException {
        for (Followed miner : miners.values()) {
            miner.watch.poll(otherGateways());
        }
        for (Unaudited next = unaudited.poll(); next != null; next = unaudited.poll()) {
            audit(next);
        }
    }

    private List<ChainReport> otherGateways() {
        return model.snapshot().nodes().stream()
                .filter(node -> !node.name().equals(model.name()))
                .map(ChainReport::of)
                .toList();
    }

    /** A node that is behind would call a sound sector wrong. */
    private void audit(Unaudited next) throws InterruptedException {
        Optional<ChainNode> node = next.miner.watch.soundNode();
        if (node.isPresent()) {
            next.miner.audit.compare(next.arrival, node.get());
        } else {
            next.miner.audit.skip(next.arrival);
        }
    }

    private void preload(Preloader preloader, LongPredicate provedHere) {
        List<ChainReport.Miner> own = miners.entrySet().stream()
                .filter(miner -> provedHere.test(miner.getKey()))
                .map(miner -> miner.getValue().report())
                .toList();
        preloader.act(own, model.snapshot().statuses().devices(), clock.getAsLong());
    }

    private void repeat(String name, Duration pause, Step step) {
        threads.add(Thread.ofPlatform().daemon().name("sluice-chain-" + name).start(() -> {
            try {
                while (true) {
                    try {
                        step.run();
                    } catch (RuntimeException e) {
                        LOG.error("The chain's clock met a bug", e);
                    }
                    Thread.sleep(pause);
                }
            } catch (InterruptedException closed) {
                LOG.debug("The chain's clock has stopped its thread for {}", name);
            }
        }));
    }
}
