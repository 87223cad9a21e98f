package sluice.telemetry.chain;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Queues;
import com.google.common.collect.RangeSet;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.MinerId;
import sluice.gateway.jobs.Arrival;
import sluice.gateway.lotus.rpc.RpcException;
import sluice.groth16.SluiceException;
import sluice.telemetry.report.ChainReport;

/**
 * Follows one miner's deadlines. One thread calls {@link #poll}, and is the only one that ever waits for the node. Any
 * thread may call the rest.
 */
public final class MinerWatch {
    /** A node that has given no whole reading for so long is slow or gone. Less is a hiccup. */
    static final long SILENT_MILLIS = 60_000;

    /** A head that is older, or as far in the future, gives no reading. Only one of mainnet's epochs in 150 is empty. */
    static final long BEHIND_MILLIS = 120_000;

    static final long MISSED_SHOWN_MILLIS = 3_600_000;

    private static final Logger LOG = LoggerFactory.getLogger(MinerWatch.class);
    private static final int DEADLINES_LISTED = 6;
    private static final int MOST_UNMATCHED = 256;

    /** The open deadline and the next are read at every head. The others take turns, this many at each. */
    private static final int FAR_READS = 4;

    private record Request(RangeSet<Long> sectors, long at) {}

    private record Reading(ChainNode node, ChainNode.Head head, String circuit, long epochMillis, long at) {}

    private record Published(Reading reading, List<ChainReport.Deadline> deadlines) {}

    private final String miner;
    private final List<ChainNode> nodes;
    private final Duration patience;
    private final LongSupplier clock;
    private final long startedAt;
    private final Queue<Request> unmatched = Queues.synchronizedQueue(EvictingQueue.create(MOST_UNMATCHED));

    /** By opening: a whole period from the open deadline on, and any that has closed and is not yet settled. */
    private final NavigableMap<Long, Duty> duties = new TreeMap<>();

    private final NavigableMap<Long, Duty> missed = new TreeMap<>();
    private int turn;
    private volatile @Nullable Published published;
    private volatile String failure;

    MinerWatch(long miner, List<ChainNode> nodes, Duration patience, LongSupplier clock) {
        this.miner = MinerId.address(miner);
        this.nodes = nodes;
        this.patience = patience;
        this.clock = clock;
        this.startedAt = clock.getAsLong();
        this.failure = slow(nodes.getFirst());
    }

    /** Reads a miner once, and throws a {@link SluiceException} that says why if that gives nothing current. */
    public static ChainReport.Miner look(ChainNode node, long miner) throws InterruptedException {
        var watch = new MinerWatch(miner, List.of(node), Duration.ZERO, System::currentTimeMillis);
        watch.poll(List.of());
        ChainReport.Miner found = watch.report(ChainReport.Audit.NONE);
        if (!found.current()) {
            throw new SluiceException(watch.failure);
        }
        return found;
    }

    String miner() {
        return miner;
    }

    /** Of a WindowPoSt. */
    void hear(Arrival arrival) {
        unmatched.add(new Request(
                Bitfield.of(arrival.sectors().stream().mapToLong(Arrival.Sector::number)), clock.getAsLong()));
    }

    /** @param others the other gateways' reports, since a request may come to any */
    void poll(List<ChainReport> others) throws InterruptedException {
        ChainNode node = nodes.get(turn);
        Reading reading;
        try {
            reading = read(node);
            failure = slow(node);
        } catch (SluiceException e) {
            LOG.debug("Cannot read {} from the chain at {}", miner, node, e);
            boolean ofMiner = e instanceof RpcException call && call.answered();
            failure = (ofMiner ? "for " + miner + ", " : "") + e.getMessage();
            turn = (turn + 1) % nodes.size();
            return;
        }
        for (Request request = unmatched.poll(); request != null; request = unmatched.poll()) {
            for (Duty duty : duties.values()) {
                duty.requested(request.sectors, request.at);
            }
        }
        others.forEach(this::learn);
        missed.values().removeIf(duty -> reading.at - duty.closesAt > MISSED_SHOWN_MILLIS);
        Stream<Duty> coming = duties.values().stream()
                .filter(duty -> duty.close > reading.head.height() && !duty.isEmpty())
                .limit(DEADLINES_LISTED);
        published = new Published(
                reading,
                Stream.concat(missed.values().stream(), coming)
                        .map(duty -> duty.describe(reading.head, startedAt, patience.toMillis()))
                        .toList());
    }

    /** Staleness is judged here and by the clock, so a poll that never ends cannot hide it. */
    ChainReport.Miner report(ChainReport.Audit audit) {
        Published last = published;
        boolean silent = clock.getAsLong() - (last == null ? startedAt : last.reading.at) > SILENT_MILLIS;
        String fault = silent ? failure : "";
        return last == null
                ? new ChainReport.Miner(miner, "", null, fault, List.of(), audit)
                : new ChainReport.Miner(
                        miner, last.reading.circuit, last.reading.head.height(), fault, last.deadlines, audit);
    }

    /** The node that has just given a current reading, if one has. */
    Optional<ChainNode> soundNode() {
        return Optional.ofNullable(published)
                .filter(_ -> report(ChainReport.Audit.NONE).current())
                .map(last -> last.reading.node);
    }

    private Reading read(ChainNode node) throws InterruptedException {
        ChainNode.Head head = node.head();
        requireRecent(node, head);
        Published last = published;
        Reading before = last == null ? null : last.reading;
        long epochMillis = before == null ? node.epochMillis() : before.epochMillis;
        String circuit = before == null ? node.circuit(miner, head).toString() : before.circuit;
        if (before == null || !before.head.equals(head)) {
            ChainNode.Period period = node.period(miner, head);
            readDuties(node, head, period, epochMillis);
            settle(node, head, period);
        }
        return new Reading(node, head, circuit, epochMillis, clock.getAsLong());
    }

    private void readDuties(ChainNode node, ChainNode.Head head, ChainNode.Period period, long epochMillis)
            throws InterruptedException {
        long first = period.openingAt(head.height());
        for (int ahead = 0; ahead <= period.deadlines(); ahead++) {
            Duty duty = duties.computeIfAbsent(
                    first + (long) ahead * period.window(), open -> new Duty(open, period, head, epochMillis));
            boolean near = ahead <= 1;
            boolean itsTurn = Math.floorMod(ahead - head.height() * FAR_READS, period.deadlines()) < FAR_READS;
            if (near || itsTurn || duty.readBefore(head.height() - period.window())) {
                duty.mustProve(node.partitions(miner, duty.index, head), near, head.height());
            }
            if (ahead == 0 && !duty.isEmpty()) {
                duty.landed(node.proved(miner, duty.index, head));
            }
        }
    }

    /** Finds out how the deadlines that have closed ended, once the chain has dealt with them. */
    private void settle(ChainNode node, ChainNode.Head head, ChainNode.Period period) throws InterruptedException {
        for (Duty duty :
                List.copyOf(duties.headMap(period.openingAt(head.height())).values())) {
            if (duty.isEmpty() || head.at() - duty.closesAt > MISSED_SHOWN_MILLIS) {
                duties.remove(duty.open);
            } else if (duty.index != period.index()) {
                duty.closed(node.partitions(miner, duty.index, head));
                duties.remove(duty.open);
                if (duty.missed()) {
                    missed.putIfAbsent(duty.open, duty);
                }
            }
        }
    }

    /** What is learnt is kept, so that it outlives the gateway that had the request. */
    private void learn(ChainReport other) {
        Optional<ChainReport.Miner> same =
                other.miners().stream().filter(one -> one.miner().equals(miner)).findAny();
        same.stream()
                .flatMap(one -> one.deadlines().stream())
                .forEach(deadline ->
                        Optional.ofNullable(duties.get(deadline.openEpoch())).ifPresent(duty -> duty.learn(deadline)));
        if (same.filter(ChainReport.Miner::current).isEmpty()) {
            other.requests().stream()
                    .filter(request -> request.miner().equals(miner))
                    .forEach(request -> duties.values().forEach(duty -> duty.perhapsRequested(request.at())));
        }
    }

    private void requireRecent(ChainNode node, ChainNode.Head head) {
        long behind = clock.getAsLong() - head.at();
        if (behind > BEHIND_MILLIS) {
            throw new SluiceException("%s is %d minutes behind".formatted(node, behind / 60_000));
        } else if (-behind > BEHIND_MILLIS) {
            throw new SluiceException(
                    "this machine's clock is %d minutes behind the chain's".formatted(-behind / 60_000));
        }
    }

    private static String slow(ChainNode node) {
        return node + " is too slow to be followed";
    }
}
