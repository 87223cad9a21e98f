package sluice.telemetry.chain;

import com.google.common.collect.RangeSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.ChainReport.Deadline.State;

/** One opening of one of a miner's deadlines, and how far each of its partitions has come. */
final class Duty {
    /** A gateway's clock may be this far behind the chain's. */
    private static final long SKEW_MILLIS = 60_000;

    /** What is known of a partition's request. It only ever rises. */
    private enum Heard {
        NOTHING,
        PERHAPS,
        SURELY
    }

    final int index;
    final long open;
    final long close;
    final long challengeAt;
    final long opensAt;
    final long closesAt;

    private final SortedMap<Integer, Heard> heard = new TreeMap<>();
    private Map<Integer, RangeSet<Long>> sectors = Map.of();
    private Set<Integer> onChain = Set.of();
    private long readAt = Long.MIN_VALUE;
    private boolean missed;

    Duty(long open, ChainNode.Period period, ChainNode.Head head, long epochMillis) {
        this.index = period.indexAt(open);
        this.open = open;
        this.close = open + period.window();
        this.opensAt = head.at() + (open - head.height()) * epochMillis;
        this.challengeAt = opensAt - period.lookback() * epochMillis;
        this.closesAt = opensAt + period.window() * epochMillis;
    }

    boolean readBefore(long height) {
        return readAt < height;
    }

    /** A period's sectors can be millions, so only a duty that is {@code near} keeps them. */
    void mustProve(List<ChainNode.Partition> partitions, boolean near, long height) {
        Map<Integer, RangeSet<Long>> owed = new HashMap<>();
        for (int i = 0; i < partitions.size(); i++) {
            owed.put(i, partitions.get(i).toProve());
        }
        owed.values().removeIf(RangeSet::isEmpty);
        heard.keySet().retainAll(owed.keySet());
        owed.keySet().forEach(partition -> heard.putIfAbsent(partition, Heard.NOTHING));
        sectors = near ? owed : Map.of();
        readAt = height;
    }

    boolean isEmpty() {
        return heard.isEmpty();
    }

    void landed(RangeSet<Long> partitions) {
        onChain = Set.copyOf(where(partition -> partitions.contains((long) partition)));
    }

    /**
     * The chain forgets a deadline's proofs as it closes, and one may have landed in its last epoch. So a partition is
     * known to have been missed only by all of its sectors having become faulty.
     */
    void closed(List<ChainNode.Partition> after) {
        onChain = Set.copyOf(where(partition -> onChain.contains(partition)
                || partition >= after.size()
                || !after.get(partition).allFaulty()));
        missed = onChain.size() < heard.size();
        sectors = Map.of();
    }

    boolean missed() {
        return missed;
    }

    /** A request is known by its sectors: Curio numbers every partition 0, and Lotus cuts its own across the chain's. */
    void requested(RangeSet<Long> named, long at) {
        if (covers(at)) {
            sectors.forEach((partition, own) -> {
                if (named.asRanges().stream().anyMatch(own::intersects)) {
                    raise(partition, Heard.SURELY);
                }
            });
        }
    }

    /** A request came at this time, for sectors unknown. */
    void perhapsRequested(long at) {
        if (covers(at)) {
            where(_ -> true).forEach(partition -> raise(partition, Heard.PERHAPS));
        }
    }

    /** From another gateway's account of the same opening. */
    void learn(ChainReport.Deadline other) {
        other.unsure().forEach(partition -> raise(partition, Heard.PERHAPS));
        other.requested().forEach(partition -> raise(partition, Heard.SURELY));
    }

    /**
     * Lotus asks just after the challenge, but Curio only once the deadline has opened. So patience counts from then, or
     * from when the gateway began to listen.
     */
    ChainReport.Deadline describe(ChainNode.Head head, long listeningSince, long patienceMillis) {
        List<Integer> awaited = unproved(Heard.NOTHING);
        boolean pending = head.height() < close && onChain.size() < heard.size();
        boolean overdue =
                pending && !awaited.isEmpty() && head.at() >= Math.max(opensAt, listeningSince) + patienceMillis;
        boolean runningOut = pending && 3 * (close - head.height()) <= close - open;
        return new ChainReport.Deadline(
                index,
                open,
                challengeAt,
                opensAt,
                closesAt,
                awaited,
                unproved(Heard.PERHAPS),
                unproved(Heard.SURELY),
                where(onChain::contains),
                overdue,
                runningOut,
                missed,
                state(head, overdue, runningOut));
    }

    private State state(ChainNode.Head head, boolean overdue, boolean runningOut) {
        if (missed) {
            return State.MISSED;
        } else if (runningOut) {
            return State.RUNNING_OUT;
        } else if (overdue) {
            return State.NO_REQUEST;
        } else if (onChain.containsAll(heard.keySet())) {
            return State.PROVED;
        }
        return head.at() < challengeAt ? State.TO_COME : State.UNDER_WAY;
    }

    private List<Integer> unproved(Heard state) {
        return where(partition -> heard.get(partition) == state && !onChain.contains(partition));
    }

    private boolean covers(long at) {
        return at >= challengeAt - SKEW_MILLIS && at < closesAt;
    }

    private void raise(int partition, Heard to) {
        heard.computeIfPresent(partition, (_, was) -> was.compareTo(to) < 0 ? to : was);
    }

    private List<Integer> where(Predicate<Integer> test) {
        return heard.keySet().stream().filter(test).toList();
    }
}
