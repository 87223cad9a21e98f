package sluice.telemetry.flow;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.WorkClass;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.report.Snapshot;

/** The stages over the last twenty seconds, and the one that holds the others back. One thread adds, and any may read. */
public final class Flow {
    /** A stage this busy is taken to be at its limit. */
    static final double SATURATED = 0.85;

    static final int SAMPLES = 20;
    private static final int LEAST_SAMPLES = 5;

    public enum Step {
        INTAKE,
        SYNTHESIS,
        PROVING,
        FINALIZING
    }

    /** A stage's use of its time, with the credits that it gives to the stage before it. */
    public record Load(Step stage, int capacity, double busy, double idle, double blocked, List<Credit> credits) {}

    public record Credit(WorkClass work, int held, int granted) {}

    public record Bottleneck(Cause cause, @Nullable Step stage, String sentence) {}

    public record Share(Cause cause, double share) {}

    /**
     * The whole flow.
     *
     * @param deviceTime what the devices did or waited for, the largest share first
     * @param seconds what the shares cover, which is less than usual just after a start
     */
    public record View(
            Bottleneck bottleneck, List<Load> stages, List<Share> deviceTime, int waitingPartitions, int seconds) {}

    private record Look(boolean hasJobs, Map<Step, FlowSample.Use> uses, Map<Cause, Double> deviceTime) {}

    private final Deque<Look> looks = new ArrayDeque<>();
    private volatile View view = describe(new FlowSample(Snapshot.empty(0)), 0);

    public void add(Snapshot cluster) {
        var sample = new FlowSample(cluster);
        looks.add(new Look(
                cluster.jobs(Workload::unfinished) > 0,
                Stream.of(Step.values()).collect(Collectors.toMap(stage -> stage, sample::use)),
                sample.deviceTime()));
        if (looks.size() > SAMPLES) {
            looks.remove();
        }
        view = describe(sample, cluster.waitingPartitions());
    }

    public View view() {
        return view;
    }

    private View describe(FlowSample now, int waiting) {
        List<Share> shares = Stream.of(Cause.values())
                .map(cause -> new Share(cause, mean(look -> look.deviceTime.getOrDefault(cause, 0.0))))
                .filter(share -> share.share > 0)
                .sorted(Comparator.comparingDouble(Share::share).reversed())
                .toList();
        Share limit =
                now.stoppage().map(cause -> new Share(cause, 1)).orElseGet(() -> ifMeasured(limit(shares, waiting)));
        return new View(
                new Bottleneck(limit.cause, limit.cause.stage, limit.cause.sentence(limit.share)),
                Stream.of(Step.values()).map(stage -> load(stage, now)).toList(),
                shares,
                waiting,
                looks.size());
    }

    /**
     * Devices are the costly part, so whatever keeps them from proving is the limit, unless that hardly happens. A
     * lack of work in the past is no answer while partitions wait.
     */
    private Share limit(List<Share> shares, int waiting) {
        List<Share> relevant = shares.stream()
                .filter(share -> waiting == 0 || share.cause != Cause.DEMAND)
                .toList();
        if (relevant.isEmpty() || looks.stream().noneMatch(Look::hasJobs)) {
            return new Share(looks.getLast().hasJobs ? Cause.MEASURING : Cause.IDLE, 1);
        }
        Share first = relevant.getFirst();
        double total = relevant.stream().mapToDouble(Share::share).sum();
        return first.cause == Cause.PROVING && first.share < SATURATED * total ? relevant.get(1) : first;
    }

    /** Work that has only just begun says little: a stage is blamed then only if it took most of the time. */
    private Share ifMeasured(Share limit) {
        boolean brief = looks.size() < LEAST_SAMPLES
                || (limit.share < 0.5 && !looks.stream().allMatch(Look::hasJobs));
        if (limit.cause.stage == null || !brief) {
            return limit;
        }
        return looks.getLast().hasJobs
                ? new Share(Cause.MEASURING, 1)
                : new Share(Cause.DEMAND, mean(look -> look.deviceTime.getOrDefault(Cause.DEMAND, 0.0)));
    }

    private Load load(Step stage, FlowSample now) {
        double busy = mean(look -> requireNonNull(look.uses.get(stage)).busy());
        double blocked = mean(look -> requireNonNull(look.uses.get(stage)).blocked());
        blocked = Math.min(blocked, rounded(1 - busy));
        return new Load(
                stage,
                now.capacity(stage),
                busy,
                Math.max(0, rounded(1 - busy - blocked)),
                blocked,
                Stream.of(WorkClass.values())
                        .filter(_ -> stage != Step.INTAKE)
                        .map(work -> new Credit(work, now.held(stage, work), now.granted(stage, work)))
                        .toList());
    }

    private double mean(ToDoubleFunction<Look> figure) {
        return rounded(looks.stream().mapToDouble(figure).average().orElse(0));
    }

    private static double rounded(double share) {
        return Math.round(share * 100) / 100.0;
    }
}
