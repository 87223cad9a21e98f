package sluice.gateway.upstream;

import static java.util.concurrent.TimeUnit.HOURS;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import cuzk.v1.AwaitProofResponse;
import io.grpc.Context;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import sluice.gateway.jobs.RefusedException;

/**
 * The requests that came by SubmitProof and may involve the upstream. The gateway waits for each in its caller's place,
 * under an id of its own: cuzk's ids are not unique, and its CancelProof does nothing. A restart forgets them.
 */
final class Submitted implements AutoCloseable {
    private static final int MOST_OPEN = 2048;
    private static final int MOST_KEPT = 10_000;
    private static final int KEPT_HOURS = 24;

    private final Semaphore open = new Semaphore(MOST_OPEN);
    private final Cache<String, CompletableFuture<AwaitProofResponse>> answers = CacheBuilder.newBuilder()
            .maximumSize(MOST_KEPT)
            .expireAfterWrite(Duration.ofHours(KEPT_HOURS))
            .build();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sluice-submitted").factory());

    /** Starts a request in a context that outlives the present call, and returns its id. */
    String add(Function<Context, CompletableFuture<AwaitProofResponse>> start) {
        if (!open.tryAcquire()) {
            throw new RefusedException(MOST_OPEN + " submitted requests are already unfinished");
        }
        Context.CancellableContext context = Context.current().fork().withDeadlineAfter(KEPT_HOURS, HOURS, clock);
        context.addListener(_ -> open.release(), Runnable::run);
        try {
            CompletableFuture<AwaitProofResponse> answer = start.apply(context);
            var _ = answer.whenComplete((_, _) -> context.close());
            String id = UUID.randomUUID().toString();
            answers.put(id, answer);
            return id;
        } catch (RuntimeException e) {
            context.close();
            throw e;
        }
    }

    Optional<CompletableFuture<AwaitProofResponse>> result(String id) {
        return Optional.ofNullable(answers.getIfPresent(id))
                .map(answer -> answer.thenApply(
                        response -> response.toBuilder().setJobId(id).build()));
    }

    /** Whether it was unfinished; empty if the id is not one of these. */
    Optional<Boolean> cancel(String id) {
        return Optional.ofNullable(answers.getIfPresent(id))
                .map(answer -> answer.complete(AwaitProofResponse.newBuilder()
                        .setStatus(AwaitProofResponse.Status.CANCELLED)
                        .setErrorMessage("cancelled")
                        .build()));
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}
