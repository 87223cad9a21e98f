package sluice.gateway;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.StageTimes;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;

/** A gateway's Prometheus metrics: cuzk's, under their own names, and a histogram for each stage. */
public final class JobMetrics {
    private static final String KIND = "proof_kind";
    private static final int MINERS_NAMED = 100;
    private static final Duration[] BUCKETS = LongStream.of(
                    10, 30, 100, 300, 1_000, 2_000, 5_000, 10_000, 20_000, 30_000, 60_000, 300_000, 1_800_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    /**
     * cuzk has both {@code cuzk_proofs_completed_total} and, by kind, {@code cuzk_proofs_completed}. One registry takes
     * those for the same name, so the second stands here, as a gauge.
     */
    private final PrometheusMeterRegistry byKind = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private final long startNanos = System.nanoTime();
    private final MinerNames miners = new MinerNames(MINERS_NAMED);
    private final Tally completed = new Tally("completed");
    private final Tally failed = new Tally("failed");
    private final Counter cancelled = counter("sluice.jobs.cancelled", "Jobs cancelled");
    private final Counter joined = counter("sluice.jobs.joined", "Submissions that joined an equal job");
    private final Counter refused = counter("sluice.jobs.refused", "Submissions refused for want of room");

    JobMetrics() {
        gauge("cuzk.uptime.seconds", "Seconds since the start", () -> uptime().toSeconds());
        // A series that starts with its first proof hides that proof from rate().
        for (ProofKind kind : ProofKind.values()) {
            duration(kind);
        }
    }

    /** For other parts of the node to add their meters to. */
    public MeterRegistry registry() {
        return registry;
    }

    /** All metrics in Prometheus's text format. */
    public String scrape() {
        return byKind.scrape() + registry.scrape();
    }

    public Duration uptime() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** Jobs completed since the start. */
    public long completed(ProofKind kind) {
        return completed.of(kind).get();
    }

    /** Jobs failed since the start. */
    public long failed(ProofKind kind) {
        return failed.of(kind).get();
    }

    /** cuzk's name for a kind in its status reports. */
    public static String statusName(ProofKind kind) {
        return switch (kind) {
            case POREP -> "porep-c2";
            case SNAP -> "snap-update";
            case WINDOW_POST -> "window-post";
            case WINNING_POST -> "winning-post";
        };
    }

    /** The same in a metric. */
    public static String label(ProofKind kind) {
        return statusName(kind).replace('-', '_');
    }

    void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(registry);
    }

    void joined() {
        joined.increment();
    }

    void refused() {
        refused.increment();
    }

    void ended(JobView job, JobResult result) {
        if (job.info().spare()) {
            return;
        }
        ProofKind kind = job.info().kind();
        byMiner(job.info(), result);
        switch (result.outcome()) {
            case CANCELLED -> cancelled.increment();
            case FAILED -> failed.add(kind);
            case COMPLETED -> {
                completed.add(kind);
                duration(kind).record(Duration.ofMillis(result.timings().totalMs()));
                stage(kind, "check", result.timings().checkMs());
                job.proofs().stream().map(PartitionProof::times).forEach(times -> stages(kind, times));
            }
        }
    }

    private void byMiner(JobInfo job, JobResult result) {
        boolean proved = result.outcome() == JobResult.Outcome.COMPLETED;
        Tags tags = Tags.of("miner", miners.admit(MinerId.address(job.miner()), proved), KIND, label(job.kind()));
        add("sluice.miner.proofs", "Jobs completed for a miner", tags, proved ? 1 : 0);
        add(
                "sluice.miner.failures",
                "Jobs failed for a miner",
                tags,
                result.outcome() == JobResult.Outcome.FAILED ? 1 : 0);
        add(
                "sluice.miner.card.seconds",
                "Devices' time for a miner",
                tags,
                result.timings().proveMs() / 1e3);
    }

    private void add(String name, String description, Tags tags, double amount) {
        Counter.builder(name)
                .description(description)
                .tags(tags)
                .register(registry)
                .increment(amount);
    }

    private Timer duration(ProofKind kind) {
        return histogram("cuzk.proof.duration", "Time from acceptance to proof", kind)
                .register(registry);
    }

    private void stages(ProofKind kind, StageTimes times) {
        stage(kind, "queue", times.queue());
        stage(kind, "load", times.load());
        stage(kind, "synthesis", times.synthesis());
        stage(kind, "transfer", times.transfer());
        stage(kind, "prove", times.gpu());
        stage(kind, "finalize", times.finish());
    }

    private void stage(ProofKind kind, String stage, long millis) {
        histogram("sluice.stage.duration", "Time in a stage: for check by job, otherwise by partition", kind)
                .tag("stage", stage)
                .register(registry)
                .record(Duration.ofMillis(millis));
    }

    private static Timer.Builder histogram(String name, String description, ProofKind kind) {
        return Timer.builder(name)
                .description(description)
                .tag(KIND, label(kind))
                .serviceLevelObjectives(BUCKETS);
    }

    private Counter counter(String name, String description) {
        return Counter.builder(name).description(description).register(registry);
    }

    /** A count of jobs, in all and by kind. */
    private final class Tally {
        private final Counter total;
        private final Map<ProofKind, AtomicLong> counts = new ConcurrentHashMap<>();

        Tally(String ending) {
            total = counter("cuzk.proofs." + ending, "Jobs " + ending);
            for (ProofKind kind : ProofKind.values()) {
                Gauge.builder("cuzk.proofs." + ending, of(kind), AtomicLong::get)
                        .description("Jobs " + ending + ", by kind")
                        .tag(KIND, label(kind))
                        .register(byKind);
            }
        }

        AtomicLong of(ProofKind kind) {
            return counts.computeIfAbsent(kind, _ -> new AtomicLong());
        }

        void add(ProofKind kind) {
            total.increment();
            of(kind).incrementAndGet();
        }
    }
}
