package sluice.app.client;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import java.time.Duration;
import java.util.UUID;
import sluice.gateway.cuzk.EngineClient;

/** One {@code Prove} call, and how long it took as its caller saw it. */
public record Trial(AwaitProofResponse result, Duration wall) {
    /** Sends the request under a fresh id, so that the server proves it however often it has seen it. */
    public static Trial run(EngineClient client, SubmitProofRequest request) {
        var call = ProveRequest.newBuilder()
                .setSubmit(request.toBuilder().setRequestId(UUID.randomUUID().toString()))
                .build();
        long start = System.nanoTime();
        AwaitProofResponse result = client.call(engine -> engine.prove(call)).getResult();
        return new Trial(result, Duration.ofNanos(System.nanoTime() - start));
    }

    public boolean completed() {
        return result.getStatus() == AwaitProofResponse.Status.COMPLETED;
    }
}
