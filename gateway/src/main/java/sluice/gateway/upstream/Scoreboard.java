package sluice.gateway.upstream;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.ProofKind;
import sluice.gateway.JobMetrics;
import sluice.gateway.upstream.Outcome.Verdict;

/** Counts what became of each routed request, for the metrics and for the {@link Comparison}. */
final class Scoreboard {
    static final int DISAGREEMENTS_KEPT = 50;

    private static final Logger LOG = LoggerFactory.getLogger(Scoreboard.class);

    private final MeterRegistry meters;
    private final long since = System.currentTimeMillis();
    private final Map<ProofKind, Score> scores;
    private final Deque<Comparison.Disagreement> latest = new ArrayDeque<>();

    Scoreboard(MeterRegistry meters) {
        this.meters = meters;
        this.scores = Maps.toMap(EnumSet.allOf(ProofKind.class), Score::new);
    }

    void routed(Call call) {
        score(call).requests.increment();
    }

    void dropped(Call call, String reason) {
        score(call).dropped.increment();
        LOG.info("Sluice proves no copy of the {}: {}", call, reason);
    }

    void fellBack(Call call, String reason) {
        score(call).fellBack.increment();
        LOG.warn("The upstream is asked for the {}: {}", call, reason);
    }

    /** Counts each outcome as it comes, and compares the two once both have. */
    void follow(Call call, CompletableFuture<Outcome> sluice, CompletableFuture<Outcome> upstream) {
        Score score = score(call);
        var _ = sluice.thenApply(own -> score.sluice.add(call, own))
                .thenAcceptBoth(
                        upstream.thenApply(other -> score.upstream.add(call, other)),
                        (own, other) -> compare(call, own, other));
    }

    synchronized Comparison read(String upstream, String fault, Routes routes) {
        return new Comparison(
                upstream,
                fault,
                since,
                routes,
                scores.values().stream().map(Score::read).toList(),
                List.copyOf(latest));
    }

    private void compare(Call call, Outcome own, Outcome other) {
        if (other.verdict() == Verdict.INVALID
                || (own.gaveProof() && other.verdict() == Verdict.FAILED)
                || (other.gaveProof() && own.verdict() == Verdict.FAILED)) {
            LOG.warn("Sluice and the upstream disagree on the {}. Sluice: {}. The upstream: {}", call, own, other);
            synchronized (this) {
                score(call).disagreements.increment();
                latest.addFirst(new Comparison.Disagreement(
                        System.currentTimeMillis(), call.kind(), call.miner(), call.id(), call.route(), own, other));
                if (latest.size() > DISAGREEMENTS_KEPT) {
                    latest.removeLast();
                }
            }
        }
    }

    private Score score(Call call) {
        return requireNonNull(scores.get(call.kind()));
    }

    private Counter counter(String name, String description, Tags tags) {
        return Counter.builder("sluice.route." + name)
                .description(description)
                .tags(tags)
                .register(meters);
    }

    private final class Score {
        final ProofKind kind;
        final Counter requests;
        final Counter dropped;
        final Counter fellBack;
        final Counter disagreements;
        final Answers sluice;
        final Answers upstream;

        Score(ProofKind kind) {
            Tags tags = Tags.of("proof_kind", JobMetrics.label(kind));
            this.kind = kind;
            requests = counter("requests", "Requests on any route", tags);
            dropped = counter("dropped", "Mirrored requests of which Sluice proved no copy", tags);
            fellBack = counter("fallbacks", "Requests that fell back to the upstream", tags);
            disagreements = counter("disagreements", "Requests on which Sluice and the upstream disagree", tags);
            sluice = new Answers(tags.and("prover", "sluice"));
            upstream = new Answers(tags.and("prover", "upstream"));
        }

        Comparison.Kind read() {
            return new Comparison.Kind(
                    kind,
                    (long) requests.count(),
                    (long) dropped.count(),
                    (long) fellBack.count(),
                    (long) disagreements.count(),
                    sluice.read(),
                    upstream.read());
        }
    }

    /** One prover's, of one kind. */
    private final class Answers {
        private final Map<Verdict, Counter> counts = new EnumMap<>(Verdict.class);
        private long totalMillis;
        private long maxMillis;
        private Comparison.@Nullable Failure lastFailure;

        Answers(Tags tags) {
            for (Verdict verdict : EnumSet.complementOf(EnumSet.of(Verdict.NONE))) {
                Tags own = tags.and("verdict", verdict.name().toLowerCase(Locale.ROOT));
                counts.put(verdict, counter("answers", "What each prover made of its requests", own));
            }
        }

        synchronized Outcome add(Call call, Outcome outcome) {
            if (outcome.verdict() == Verdict.NONE) {
                return outcome;
            }
            counterOf(outcome.verdict()).increment();
            if (outcome.gaveProof()) {
                totalMillis += outcome.millis();
                maxMillis = Math.max(maxMillis, outcome.millis());
            } else {
                lastFailure = new Comparison.Failure(System.currentTimeMillis(), call.miner(), outcome.reason());
            }
            return outcome;
        }

        synchronized Comparison.Tally read() {
            long proved = count(Verdict.VERIFIED) + count(Verdict.UNCHECKED);
            return new Comparison.Tally(
                    proved,
                    count(Verdict.VERIFIED),
                    count(Verdict.INVALID),
                    count(Verdict.FAILED),
                    totalMillis / Math.max(1, proved),
                    maxMillis,
                    lastFailure);
        }

        private long count(Verdict verdict) {
            return (long) counterOf(verdict).count();
        }

        private Counter counterOf(Verdict verdict) {
            return requireNonNull(counts.get(verdict));
        }
    }
}
