package sluice.gateway.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.gateway.Ticket;
import sluice.gateway.cuzk.CuzkMessages;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Submission;
import sluice.gateway.upstream.Outcome.Verdict;

/**
 * The route on which Sluice proves, and the upstream is asked if it cannot, fails or is late. While Sluice works the
 * request waits on the disk, and however many turn late at once, one of each kind at a time is read back.
 */
final class Fallback {
    private static final Logger LOG = LoggerFactory.getLogger(Fallback.class);

    /** For work that may be stuck in a disk, where a virtual thread would keep its carrier. */
    private static final Executor OWN_THREAD = Thread.ofPlatform().daemon().name("sluice-fallback")::start;

    /**
     * @param stuck admissions that were given up on and have not returned. Each still has its request in memory, so
     *     no more are begun
     */
    private record Lane(Semaphore reading, AtomicInteger stuck) {}

    /** @param ended unlike the ticket's result, it is never held back to spread a caller's retries */
    private record Admitted(KeptMessage kept, Ticket ticket, CompletableFuture<JobResult> ended) {}

    private final ProvingService service;
    private final Function<Submission, Optional<String>> obstacle;
    private final Upstream upstream;
    private final Scoreboard scores;
    private final UpstreamSettings settings;
    private final Timeouts timeouts;
    private final Path folder;
    private final Map<ProofKind, Lane> lanes =
            Maps.toMap(EnumSet.allOf(ProofKind.class), _ -> new Lane(new Semaphore(1, true), new AtomicInteger()));

    Fallback(
            ProvingService service,
            Function<Submission, Optional<String>> obstacle,
            Upstream upstream,
            Scoreboard scores,
            UpstreamSettings settings,
            Timeouts timeouts,
            Path folder) {
        this.service = service;
        this.obstacle = obstacle;
        this.upstream = upstream;
        this.scores = scores;
        this.settings = settings;
        this.timeouts = timeouts;
        this.folder = folder;
    }

    /** It blocks until the disk or the upstream has the request, and keeps only a WinningPoSt's in memory afterwards. */
    CompletableFuture<AwaitProofResponse> prove(Call call, SubmitProofRequest message, Submission submission) {
        var race = new Race(call);
        // With the upstream out of reach, a prover that may be about to come back is the better hope.
        Optional<String> cannot = race.lane.stuck.get() > 0
                ? Optional.of("an earlier request has still not become a job")
                : obstacle.apply(submission).filter(_ -> upstream.fault().isEmpty());
        cannot.or(() -> race.admit(message, submission))
                .ifPresent(reason -> race.withoutSluice(reason, message, submission));
        return race.answer;
    }

    private Admitted admit(SubmitProofRequest message, Submission submission) {
        try {
            KeptMessage kept = submission.request().kind() == ProofKind.WINNING_POST
                    ? KeptMessage.inMemory(message)
                    : KeptMessage.onDisk(message, folder);
            try {
                Ticket ticket = service.submit(submission);
                return new Admitted(kept, ticket, service.result(ticket.jobId()).orElseGet(ticket::result));
            } catch (RuntimeException e) {
                kept.close();
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot keep the request: " + e, e);
        }
    }

    private static void discard(KeptMessage kept) {
        Thread.startVirtualThread(() -> {
            try {
                kept.close();
            } catch (IOException e) {
                LOG.warn("A request that was kept for the upstream could not be let go: {}", e.toString());
            }
        });
    }

    /** One request, between Sluice and the upstream. The end of its call stops whichever is still at work. */
    private final class Race {
        final Lane lane;
        final CompletableFuture<AwaitProofResponse> answer = new CompletableFuture<>();
        private final Call call;
        private final long startedAt = System.nanoTime();
        private final Duration late;
        private final CompletableFuture<Outcome> own = new CompletableFuture<>();
        private final CompletableFuture<Outcome> other = new CompletableFuture<>();

        /** Why the upstream gave no proof that counts. */
        private final CompletableFuture<String> upstreamLost = new CompletableFuture<>();

        Race(Call call) {
            Duration usual = settings.late(call.kind());
            this.call = call;
            this.lane = requireNonNull(lanes.get(call.kind()));
            this.late = Comparators.min(
                    usual, call.timeLeft().map(left -> left.dividedBy(2)).orElse(usual));
            scores.follow(call, own, other);
        }

        /** Makes a job of the request, or says why not. */
        Optional<String> admit(SubmitProofRequest message, Submission submission) {
            CompletableFuture<Admitted> admission =
                    CompletableFuture.supplyAsync(() -> Fallback.this.admit(message, submission), OWN_THREAD);
            long limit = Comparators.min(late, timeouts.of(call.kind())).toMillis();
            try {
                run(admission.copy().orTimeout(limit, MILLISECONDS).join());
                return Optional.empty();
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof TimeoutException)) {
                    return Optional.of(String.valueOf(Threads.cause(e).getMessage()));
                }
                lane.stuck.incrementAndGet();
                var _ = admission
                        .whenComplete((_, _) -> lane.stuck.decrementAndGet())
                        .thenAccept(tooLate -> {
                            tooLate.ticket.cancel();
                            discard(tooLate.kept);
                        });
                return Optional.of("the request did not become a job in " + limit + " ms");
            }
        }

        void withoutSluice(String reason, SubmitProofRequest message, Submission submission) {
            own.complete(Outcome.NONE);
            failOnceBothHave(CompletableFuture.completedFuture(AwaitProofResponse.newBuilder()
                    .setJobId(submission.requestId())
                    .setStatus(AwaitProofResponse.Status.FAILED)
                    .setErrorMessage(reason)
                    .build()));
            ask(reason, message, submission);
        }

        private void run(Admitted job) {
            var need = new CompletableFuture<Optional<String>>();
            var _ = job.ended.thenAccept(result -> {
                own.complete(Outcome.of(result));
                if (result.outcome() == JobResult.Outcome.FAILED) {
                    need.complete(Optional.of(result.error()));
                } else {
                    answer.complete(CuzkMessages.response(result));
                }
            });
            failOnceBothHave(job.ticket.result().thenApply(CuzkMessages::response));
            call.whenEnded(() -> {
                need.complete(Optional.empty());
                own.complete(Outcome.NONE);
                job.ended.cancel(false);
                discard(job.kept);
                if (answer.isDone()) {
                    job.ticket.cancel();
                } else {
                    job.ticket.abandon();
                }
            });
            var _ = need.completeOnTimeout(
                            Optional.of("Sluice has no proof after " + late.toSeconds() + " s"),
                            late.toMillis() - Threads.millisSince(startedAt),
                            MILLISECONDS)
                    .thenAcceptAsync(
                            reason -> reason.ifPresentOrElse(
                                    why -> readBackAndAsk(why, job.kept), () -> other.complete(Outcome.NONE)),
                            Thread::startVirtualThread);
        }

        private void readBackAndAsk(String reason, KeptMessage kept) {
            lane.reading.acquireUninterruptibly();
            try {
                if (call.context().isCancelled()) {
                    notAsked("its caller has gone");
                } else {
                    SubmitProofRequest message = kept.read();
                    ask(reason, message, CuzkMessages.submission(message));
                }
            } catch (IOException | RuntimeException e) {
                notAsked("the request could not be read again: " + e);
            } finally {
                lane.reading.release();
            }
        }

        private void ask(String reason, SubmitProofRequest message, Submission submission) {
            ProofCheck check = ProofCheck.of(service, submission);
            if (check instanceof ProofCheck.Unsound(String fault)) {
                notAsked("no proof of this request could verify: " + fault);
                return;
            }
            scores.fellBack(call, reason);
            Forwarded forwarded = Forwarded.to(upstream, call, message);
            var _ = forwarded
                    .checked(CompletableFuture.completedFuture(check))
                    .exceptionally(bug -> new Outcome(Verdict.INVALID, 0, "its proof could not be checked: " + bug))
                    .thenAccept(outcome -> judged(forwarded, outcome));
        }

        /** Without a key Sluice can have no proof of its own either, and to refuse the upstream's would lose it for sure. */
        private void judged(Forwarded forwarded, Outcome outcome) {
            other.complete(outcome);
            if (outcome.verdict() == Verdict.UNCHECKED) {
                LOG.warn("The upstream's proof of the {} passes unverified: {}", call, outcome.reason());
            }
            if (outcome.gaveProof()) {
                answer.complete(forwarded.answer().join());
            } else {
                upstreamLost.complete("the upstream gave no proof either: " + outcome.reason());
            }
        }

        private void notAsked(String why) {
            other.complete(Outcome.NONE);
            upstreamLost.complete("the upstream was not asked, since " + why);
        }

        private void failOnceBothHave(CompletableFuture<AwaitProofResponse> sluice) {
            var _ = sluice.thenAcceptBoth(upstreamLost, (response, why) -> {
                if (response.getStatus() == AwaitProofResponse.Status.FAILED) {
                    answer.complete(response.toBuilder()
                            .setErrorMessage(response.getErrorMessage() + "; " + why)
                            .build());
                }
            });
        }
    }
}
