package sluice.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Submission;

/**
 * Spreads a failing WindowPoSt's tries over its deadline. Curio tries five times with no pause, and then gives the
 * partition up. So the first failure is answered at once, and the next three are held back, which leaves the operator
 * nineteen minutes for a repair that the last try can still find. The job itself fails, and alerts, at once.
 */
final class RepeatedFailures {
    /** No try follows the fifth, until the operator starts five more. */
    static final List<Duration> HOLDS =
            Stream.of(0, 3, 6, 10, 0).map(Duration::ofMinutes).toList();

    /** A held call takes one of Curio's MaxPending places, ten by default, and WinningPoSt needs one too. */
    static final int MOST_HELD = 4;

    private static final Logger LOG = LoggerFactory.getLogger(RepeatedFailures.class);

    /** The answer must arrive before the caller stops waiting, or its reason would be lost. */
    private static final double SHARE_OF_PATIENCE = 0.9;

    /** The partitions of a deadline share all but their sectors, and a repair changes all but the sectors' numbers. */
    private record Partition(String requestId, long miner, String randomness, int index, String firstSector) {}

    private final List<Duration> holds;
    private final Semaphore room = new Semaphore(MOST_HELD);
    private final Cache<Partition, Integer> failures = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofHours(1))
            .maximumSize(10_000)
            .build();

    RepeatedFailures(List<Duration> holds) {
        this.holds = holds;
    }

    /** Only a caller that waits is held, and only under a name, which is what tells a retry from a new request. */
    void watch(Submission submission, Ticket ticket) {
        ProofRequest request = submission.request();
        if (request.kind() == ProofKind.WINDOW_POST
                && !submission.requestId().isEmpty()
                && submission.replyTo().isEmpty()
                && submission.priority() != Priority.SPARE) {
            var partition = new Partition(
                    submission.requestId(),
                    request.minerId(),
                    head(request.randomness(), 32),
                    request.partitionIndex(),
                    firstSector(request));
            long calledAt = System.nanoTime();
            Optional<Duration> patience = submission.patience();
            ticket.delay(ended -> ended.thenCompose(result -> hold(partition, result, calledAt, patience)));
        }
    }

    private CompletableFuture<JobResult> hold(
            Partition partition, JobResult result, long calledAt, Optional<Duration> patience) {
        int earlier = result.outcome() == JobResult.Outcome.FAILED
                ? failures.asMap().merge(partition, 1, Integer::sum) - 1
                : 0;
        long limit =
                patience.map(all -> (long) (SHARE_OF_PATIENCE * all.toMillis())).orElse(Long.MAX_VALUE);
        long millis = Math.min(holds.get(earlier % holds.size()).toMillis(), limit);
        long left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - calledAt);
        if (left <= 0 || !room.tryAcquire()) {
            return CompletableFuture.completedFuture(result);
        }
        LOG.warn(
                "This WindowPoSt has failed {} times. The answer of job {} is held for {} s, so that the caller's next"
                        + " try can find a repair",
                earlier + 1,
                result.jobId(),
                Math.ceilDiv(left, 1000));
        return new CompletableFuture<JobResult>()
                .completeOnTimeout(result, left, TimeUnit.MILLISECONDS)
                .whenComplete((_, _) -> room.release());
    }

    private static String firstSector(ProofRequest request) {
        return request.payload() instanceof Payload.Entries(List<byte[]> entries) && !entries.isEmpty()
                ? head(entries.getFirst(), Long.BYTES)
                : "";
    }

    private static String head(byte[] bytes, int most) {
        return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, most));
    }
}
