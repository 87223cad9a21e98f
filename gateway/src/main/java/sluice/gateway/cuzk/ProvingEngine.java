package sluice.gateway.cuzk;

import com.google.common.base.Throwables;
import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.CancelProofRequest;
import cuzk.v1.CancelProofResponse;
import cuzk.v1.EvictSrsRequest;
import cuzk.v1.EvictSrsResponse;
import cuzk.v1.GetMetricsRequest;
import cuzk.v1.GetMetricsResponse;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.PreloadSrsRequest;
import cuzk.v1.PreloadSrsResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import cuzk.v1.SubmitProofResponse;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.gateway.ProvingService;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.RefusedException;
import sluice.gateway.jobs.Submission;

/** The eight calls. No thread waits for a proof, and no request stays in memory once it has been spooled. */
final class ProvingEngine extends ProvingEngineGrpc.ProvingEngineImplBase {
    private static final Logger LOG = LoggerFactory.getLogger(ProvingEngine.class);

    private final ProvingService service;
    private final Provers provers;
    private final Forwarding forwarding;

    ProvingEngine(ProvingService service, ProverPool pool, Forwarding forwarding) {
        this.forwarding = forwarding;
        this.service = service;
        this.provers = new Provers(service, pool);
    }

    @Override
    public void prove(ProveRequest request, StreamObserver<ProveResponse> replyTo) {
        answer(replyTo, () -> {
            Optional<Duration> patience = Optional.ofNullable(Context.current().getDeadline())
                    .map(deadline -> Duration.ofMillis(deadline.timeRemaining(TimeUnit.MILLISECONDS)));
            Submission submission = CuzkMessages.submission(request.getSubmit()).within(patience);
            return (CallGate.currentIsCanary() ? proveCanary(submission) : prove(request.getSubmit(), submission))
                    .thenApply(result ->
                            ProveResponse.newBuilder().setResult(result).build());
        });
    }

    private CompletableFuture<AwaitProofResponse> prove(SubmitProofRequest message, Submission submission) {
        CuzkMessages.arrival(message).ifPresent(service::announce);
        return forwarding.prove(message, submission).orElseGet(() -> {
            Ticket ticket = submitHere(submission);
            whenCallEnds(ticket::abandon);
            return ticket.result().thenApply(CuzkMessages::response);
        });
    }

    /** It is this gateway's provers that are on trial, whatever the routes say, and no retry will come for the job. */
    private CompletableFuture<AwaitProofResponse> proveCanary(Submission asked) {
        Ticket ticket = service.submit(new Submission(asked.requestId(), asked.request(), Priority.SPARE, true));
        whenCallEnds(ticket::cancel);
        return ticket.result().thenApply(CuzkMessages::response);
    }

    @Override
    public void submitProof(SubmitProofRequest request, StreamObserver<SubmitProofResponse> replyTo) {
        answer(replyTo, () -> {
            Submission submission = CuzkMessages.submission(request);
            CuzkMessages.arrival(request).ifPresent(service::announce);
            var response = SubmitProofResponse.newBuilder();
            forwarding.submit(request, submission).ifPresentOrElse(response::setJobId, () -> {
                Ticket ticket = submitHere(submission);
                response.setJobId(ticket.jobId()).setQueuePosition(ticket.queuePosition());
            });
            return CompletableFuture.completedFuture(response.build());
        });
    }

    private Ticket submitHere(Submission submission) {
        Ticket ticket = service.submit(submission);
        forwarding.provedHere(submission, ticket);
        return ticket;
    }

    @Override
    public void awaitProof(AwaitProofRequest request, StreamObserver<AwaitProofResponse> replyTo) {
        answer(replyTo, () -> {
            CompletableFuture<AwaitProofResponse> response =
                    forwarding.result(request.getJobId()).orElseGet(() -> resultHere(request.getJobId()));
            // The field is unsigned, so a negative number is a wait of millions of years.
            return request.getTimeoutMs() <= 0
                    ? response
                    : response.completeOnTimeout(timedOut(request), request.getTimeoutMs(), TimeUnit.MILLISECONDS);
        });
    }

    private CompletableFuture<AwaitProofResponse> resultHere(String jobId) {
        CompletableFuture<JobResult> result = service.result(jobId)
                .orElseThrow(() -> Status.NOT_FOUND
                        .withDescription("no job has this id, or its result has expired")
                        .asRuntimeException());
        whenCallEnds(() -> result.cancel(false));
        return result.thenApply(CuzkMessages::response);
    }

    private static AwaitProofResponse timedOut(AwaitProofRequest request) {
        return AwaitProofResponse.newBuilder()
                .setJobId(request.getJobId())
                .setStatus(AwaitProofResponse.Status.TIMEOUT)
                .setErrorMessage("the job did not end within " + request.getTimeoutMs() + " ms, and goes on")
                .build();
    }

    @Override
    public void cancelProof(CancelProofRequest request, StreamObserver<CancelProofResponse> replyTo) {
        answer(
                replyTo,
                () -> forwarding
                        .cancel(request.getJobId())
                        .map(CompletableFuture::completedFuture)
                        .orElseGet(() -> service.cancel(request.getJobId()))
                        .thenApply(running -> CancelProofResponse.newBuilder()
                                .setWasRunning(running)
                                .build()));
    }

    @Override
    public void getStatus(GetStatusRequest request, StreamObserver<GetStatusResponse> replyTo) {
        answer(replyTo, provers::status);
    }

    @Override
    public void getMetrics(GetMetricsRequest request, StreamObserver<GetMetricsResponse> replyTo) {
        answer(
                replyTo,
                () -> CompletableFuture.supplyAsync(() -> GetMetricsResponse.newBuilder()
                        .setPrometheusText(service.metrics().scrape())
                        .build()));
    }

    @Override
    public void preloadSRS(PreloadSrsRequest request, StreamObserver<PreloadSrsResponse> replyTo) {
        answer(replyTo, () -> provers.preload(request.getCircuitId()));
    }

    @Override
    public void evictSRS(EvictSrsRequest request, StreamObserver<EvictSrsResponse> replyTo) {
        answer(replyTo, () -> provers.evict(request.getCircuitId()));
    }

    /** Runs {@code action} when the current call is answered, cancelled or cut off, or now if it has been. */
    private static void whenCallEnds(Runnable action) {
        Context.current().addListener(_ -> action.run(), Runnable::run);
    }

    private static <R> void answer(StreamObserver<R> replyTo, Supplier<CompletableFuture<R>> work) {
        // With a handler set, answering a caller who has gone does nothing instead of throwing.
        ((ServerCallStreamObserver<R>) replyTo).setOnCancelHandler(() -> {});
        try {
            var _ = work.get().whenComplete((response, failure) -> {
                if (failure == null) {
                    replyTo.onNext(response);
                    replyTo.onCompleted();
                } else {
                    replyTo.onError(status(failure).asRuntimeException());
                }
            });
        } catch (RuntimeException e) {
            CallGate.refuseCurrent(status(e));
        }
    }

    private static Status status(Throwable failure) {
        return switch (failure) {
            case CompletionException e when e.getCause() != null -> status(Throwables.getRootCause(e));
            case StatusRuntimeException e -> e.getStatus();
            case RefusedException e -> Status.RESOURCE_EXHAUSTED.withDescription(e.getMessage());
            case CancellationException _ -> Status.CANCELLED;
            default -> {
                LOG.error("A call met a bug", failure);
                yield Status.INTERNAL.withDescription(failure.toString());
            }
        };
    }
}
