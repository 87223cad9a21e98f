package sluice.gateway.upstream;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Status;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.gateway.upstream.Outcome.Verdict;

/**
 * A request that has gone to the upstream.
 *
 * @param answer as it came
 * @param outcome of that answer, unchecked. It always completes normally
 */
record Forwarded(CompletableFuture<AwaitProofResponse> answer, CompletableFuture<Outcome> outcome) {
    private static final Logger LOG = LoggerFactory.getLogger(Forwarded.class);

    /** A caller's own clock ends its call, a moment before the gateway's would. */
    private static final Duration CLOCKS_APART = Duration.ofSeconds(1);

    /** It blocks as {@link Upstream#prove} does. */
    static Forwarded to(Upstream upstream, Call call, SubmitProofRequest message) {
        long sentAt = System.nanoTime();
        CompletableFuture<AwaitProofResponse> came = upstream.prove(message, call.kind(), call.context());
        CompletableFuture<Outcome> outcome = came.handle((answer, failure) -> {
            long millis = Threads.millisSince(sentAt);
            Outcome found = failure == null ? Outcome.of(answer, millis) : unanswered(call, failure, millis);
            if (found.verdict() == Verdict.FAILED) {
                LOG.warn("The upstream failed the {} after {} ms: {}", call, millis, found.reason());
            } else if (found.gaveProof()) {
                LOG.info("The upstream answered the {} after {} ms", call, millis);
            }
            return found;
        });
        // Answering ends the call, and the outcome must first see whether its caller had left.
        return new Forwarded(outcome.thenCompose(_ -> came), outcome);
    }

    /** Also verifies the proof, if there is one, with a check that may itself be yet to come. */
    CompletableFuture<Outcome> checked(CompletableFuture<ProofCheck> check) {
        return outcome.thenCompose(found -> found.gaveProof()
                ? check.thenApplyAsync(
                        ready -> ready.judge(found, answer.join().getProof().toByteArray()), Thread::startVirtualThread)
                : outcome);
    }

    private static Outcome unanswered(Call call, Throwable failure, long millis) {
        if (!call.context().isCancelled()) {
            Status status = Status.fromThrowable(failure);
            String description = status.getDescription();
            return new Outcome(
                    Verdict.FAILED, millis, status.getCode() + (description == null ? "" : ": " + description));
        }
        return call.timeLeft().filter(left -> left.compareTo(CLOCKS_APART) < 0).isPresent()
                ? new Outcome(Verdict.FAILED, millis, "it had not answered by the caller's deadline")
                : Outcome.NONE;
    }
}
