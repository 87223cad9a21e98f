package sluice.gateway.cuzk;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import io.grpc.ServerInterceptor;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.Submission;

/**
 * What may take a call to another daemon. An empty answer leaves the call to this gateway's own jobs. Each method runs
 * on the call's thread and in its context, and a request counts against the intake until the method returns.
 */
public interface Forwarding {
    /** For a gateway without an upstream. */
    Forwarding NONE = new Forwarding() {};

    default Optional<CompletableFuture<AwaitProofResponse>> prove(SubmitProofRequest message, Submission submission) {
        return Optional.empty();
    }

    /** The id by which the request can be awaited and cancelled. */
    default Optional<String> submit(SubmitProofRequest message, Submission submission) {
        return Optional.empty();
    }

    /** Is told of each request that it left to this gateway. */
    default void provedHere(Submission submission, Ticket ticket) {}

    /** Cancelling or completing the future only ends the wait. */
    default Optional<CompletableFuture<AwaitProofResponse>> result(String jobId) {
        return Optional.empty();
    }

    /** Whether the request was unfinished. */
    default Optional<Boolean> cancel(String jobId) {
        return Optional.empty();
    }

    /** Those that see each of cuzk's calls first. */
    default List<ServerInterceptor> interceptors() {
        return List.of();
    }
}
