package sluice.telemetry.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.ProofKind;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/** The last hour of throughput, latency and queue depth. Any thread may use it. */
public final class History {
    public static final int MOST_POINTS = 720;

    private static final long STEP_MILLIS = 5_000;
    /** Rates and means are over this many steps, which is a minute. */
    private static final int SMOOTHING = 12;

    /** One kind's figures. A latency is null where no job of the kind completed within the minute */
    public record Series(ProofKind kind, List<Double> perMinute, List<@Nullable Long> latencyMs) {}

    /** Rates before {@code ratesSince} are over less than a minute, and so may be far out. */
    public record View(
            long ratesSince,
            List<Long> at,
            List<Integer> unfinishedJobs,
            List<Integer> waitingPartitions,
            List<Series> kinds) {}

    private record Total(long jobs, long millis) {
        static final Total ZERO = new Total(0, 0);

        Total plus(Total other) {
            return new Total(jobs + other.jobs, millis + other.millis);
        }
    }

    private record Point(long at, int unfinished, int waiting, Map<ProofKind, Total> totals) {
        Total of(ProofKind kind) {
            return totals.getOrDefault(kind, Total.ZERO);
        }
    }

    private final Deque<Point> points = new ArrayDeque<>();
    private final Map<ProofKind, Total> totals = new EnumMap<>(ProofKind.class);
    /** Each gateway's counts when last seen, by its process, since they start again with it. */
    private Map<String, Workload> previous = Map.of();

    synchronized void add(Snapshot cluster) {
        Map<String, Workload> current = new HashMap<>();
        for (NodeState gateway : cluster.gateways()) {
            if (!gateway.answering()) {
                continue; // All that it proves meanwhile would otherwise count for the minute of its return.
            }
            Workload digest = requireNonNull(gateway.report().jobs());
            String process = gateway.report().process();
            current.put(process, digest);
            countSince(previous.getOrDefault(process, digest), digest);
        }
        previous = current;
        if (points.isEmpty() || cluster.at() / STEP_MILLIS != points.getLast().at / STEP_MILLIS) {
            points.add(new Point(
                    cluster.at(), cluster.jobs(Workload::unfinished), cluster.waitingPartitions(), Map.copyOf(totals)));
        }
        if (points.size() > MOST_POINTS) {
            points.remove();
        }
    }

    public synchronized View view() {
        List<Point> all = List.copyOf(points);
        return new View(
                all.isEmpty() ? 0 : all.getFirst().at + SMOOTHING * STEP_MILLIS,
                all.stream().map(Point::at).toList(),
                all.stream().map(Point::unfinished).toList(),
                all.stream().map(Point::waiting).toList(),
                Stream.of(ProofKind.values()).map(kind -> series(kind, all)).toList());
    }

    private void countSince(Workload before, Workload now) {
        for (int i = 0; i < now.tallies().size(); i++) {
            Workload.Tally from = before.tallies().get(i);
            Workload.Tally to = now.tallies().get(i);
            totals.merge(
                    to.kind(), new Total(to.completed() - from.completed(), to.millis() - from.millis()), Total::plus);
        }
    }

    private static Series series(ProofKind kind, List<Point> all) {
        var series = new Series(kind, new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < all.size(); i++) {
            Point from = all.get(Math.max(0, i - SMOOTHING));
            Point to = all.get(i);
            long jobs = to.of(kind).jobs - from.of(kind).jobs;
            series.perMinute.add(Math.round(jobs * 6e6 / Math.max(STEP_MILLIS, to.at - from.at)) / 100.0);
            series.latencyMs.add(jobs == 0 ? null : (to.of(kind).millis - from.of(kind).millis) / jobs);
        }
        return series;
    }
}
